import { type ReactNode, useState } from "react";
import { useText } from "../i18n";

/** The first few of a row of names, and a button for the rest. */
export function Some({ atFirst, children, after }: { atFirst: number; children: ReactNode[]; after?: ReactNode }) {
  const text = useText().states;
  const [all, setAll] = useState(false);
  if (children.length === 0 && !after) return null;
  const shown = all || children.length <= atFirst + 1 ? children : children.slice(0, atFirst);
  return (
    <div className="row some">
      {shown}
      {children.length > shown.length && (
        <button className="tag" title={text.showMore} onClick={() => setAll(true)}>
          +{children.length - shown.length}
        </button>
      )}
      {after}
    </div>
  );
}
