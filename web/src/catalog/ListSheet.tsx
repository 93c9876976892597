import { useText } from "../i18n";
import { Grid, type GridProps } from "../ui/Grid";
import { type CsvSource, ListTools } from "../ui/ListTools";
import { Sheet } from "../ui/Sheet";

/** A view's only list, with its filter and its download. */
export function ListSheet<T>({ title, csv, ...grid }: GridProps<T> & { title: string; csv: CsvSource }) {
  const text = useText().states;
  return (
    <Sheet title={title} tools={<ListTools {...csv} />}>
      <Grid size={100} {...grid} />
      {grid.items.length === 0 && <p className="sheet-body muted">{text.noMatch}</p>}
    </Sheet>
  );
}
