import { useText } from "../i18n";
import { Grid, type GridProps } from "./Grid";
import { Sheet } from "./Sheet";
import { useFilter } from "./useFilter";

interface Props<T> extends GridProps<T> {
  title: string;
  hint?: string;
  /** Where the page's filter is looked for. Without it, the server has filtered the list. */
  textsOf?: (item: T) => (string | undefined)[];
}

/** One of the lists of an answer. It is left out if the answer has nothing for it. */
export function FilteredSheet<T>({ title, hint, textsOf, items, total, ...grid }: Props<T>) {
  const text = useText().states;
  const shown = useFilter(items, textsOf);
  if (items.length === 0) return null;
  const note = [text.counted(total ?? shown.length, total ?? items.length), hint].filter(Boolean).join(" · ");
  return (
    <Sheet title={title} note={note}>
      <Grid items={shown} total={total} {...grid} />
      {shown.length === 0 && <p className="sheet-body muted">{text.noMatch}</p>}
    </Sheet>
  );
}
