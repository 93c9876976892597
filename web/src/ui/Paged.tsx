import { type ReactNode, useState } from "react";
import { useText } from "../i18n";

interface Props<T> {
  items: T[];
  size: number;
  /** The length of the whole list, where the server sent only a part. */
  total?: number;
  /** Asks the server for more. */
  onMore?: () => void;
  /** Of the line under the list. */
  className?: string;
  children: (items: T[]) => ReactNode;
}

/** Draws a long list a part at a time. */
export function Paged<T>({ items, size, total = items.length, onMore, className = "row muted", children }: Props<T>) {
  const text = useText().states;
  const [limit, setLimit] = useState(size);
  function showMore() {
    setLimit(limit * 3);
    if (limit * 3 > items.length && total > items.length) onMore?.();
  }
  return (
    <>
      {children(items.slice(0, limit))}
      {total > Math.min(limit, items.length) && (
        <div className={className}>
          {text.showing(Math.min(limit, items.length), total)}
          {(items.length > limit || onMore) && (
            <button className="link" onClick={showMore}>
              {text.showMore}
            </button>
          )}
        </div>
      )}
    </>
  );
}
