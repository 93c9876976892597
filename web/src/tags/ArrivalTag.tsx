import type { TaggedColumn } from "../api/types";
import { useText } from "../i18n";

const tones = { tagged: "accent", copy: "accent", derived: "warning", masked: "good" };

/** How a tag's values arrive in a column. */
export function ArrivalTag({ tag, arrives, doubted }: Pick<TaggedColumn, "arrives" | "doubted"> & { tag?: string }) {
  const text = useText().tags;
  const how = doubted ? text.maybeMasked : text.arrivals[arrives];
  return (
    <span
      className={`tag ${doubted ? "warning" : tones[arrives]}`}
      title={doubted ? text.doubted : text.meanings[arrives]}
    >
      {tag === undefined ? how : arrives === "tagged" ? tag : `${tag} · ${how}`}
    </span>
  );
}
