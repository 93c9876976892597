import { type ReactNode, useState } from "react";
import { update, useParams } from "../app/router";
import { useText } from "../i18n";
import { Filter } from "../ui/Controls";
import { Paged } from "../ui/Paged";
import { Sheet } from "../ui/Sheet";

export interface ListColumn<T> {
  title: string;
  cell: (item: T) => ReactNode;
  numeric?: boolean;
}

interface Props<T> {
  title: string;
  items: T[];
  /** The length of the whole list, where the server sent only a part. */
  total?: number;
  onMore?: () => void;
  nameOf: (item: T) => string;
  columns: ListColumn<T>[];
}

/** What to ask of a server that has the list: the filter, and a limit that grows. */
export function useListQuery() {
  const [limit, setLimit] = useState(1000);
  return { query: { q: useParams().get("filter") ?? "", limit }, onMore: () => setLimit(limit * 3) };
}

/** A table of named things, with a filter that stands in the URL. */
export function ListSheet<T>({ title, items, total, onMore, nameOf, columns }: Props<T>) {
  const text = useText().states;
  const filter = useParams().get("filter") ?? "";
  const shown = items.filter((item) => nameOf(item).toLowerCase().includes(filter.trim().toLowerCase()));
  const setFilter = (value: string) => update({ filter: value || undefined }, { replace: true });
  return (
    <Sheet title={title} tools={<Filter label={text.filter} value={filter} onChange={setFilter} />}>
      <Paged items={shown} total={total} onMore={onMore} size={100} className="sheet-foot">
        {(part) => (
          <table className="list">
            <thead>
              <tr>
                {columns.map((column) => (
                  <th key={column.title} className={column.numeric ? "number" : undefined}>
                    {column.title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {part.map((item) => (
                <tr key={nameOf(item)}>
                  {columns.map((column) => (
                    <td key={column.title} className={column.numeric ? "number" : undefined}>
                      {column.cell(item)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {shown.length === 0 && <p className="sheet-foot">{text.noMatch}</p>}
    </Sheet>
  );
}
