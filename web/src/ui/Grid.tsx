import { Fragment, type ReactNode } from "react";
import { Paged } from "./Paged";

export interface GridColumn<T> {
  title: string;
  cell: (item: T) => ReactNode;
  /** Stands in place of the title. */
  head?: ReactNode;
  sorted?: "ascending" | "descending";
  className?: string;
  /** On a phone, where there are no headings, the cell makes sense without its title. */
  plain?: boolean;
}

export interface GridProps<T> {
  items: T[];
  /** The length of the whole list, where the server sent only a part. */
  total?: number;
  onMore?: () => void;
  size?: number;
  /** Only a screen reader gets the titles. */
  headless?: boolean;
  /** The heading that a row stands under. Rows of one heading must follow each other. */
  groupOf?: (item: T) => string;
  columns: (GridColumn<T> | false)[];
}

/** A table that is drawn a part at a time. On a phone each row is a block. */
export function Grid<T>({ columns: given, size = 20, headless, groupOf, ...list }: GridProps<T>) {
  const columns = given.filter((column) => column !== false);
  return (
    <Paged {...list} size={size} className="sheet-foot">
      {(part) =>
        part.length > 0 && (
          <table className={headless ? "list headless" : "list"}>
            <thead>
              <tr>
                {columns.map(({ title, head = title, sorted, className }) => (
                  <th key={title} className={className} aria-sort={sorted}>
                    {head}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {part.map((item, row) => (
                <Fragment key={row}>
                  {groupOf && (row === 0 || groupOf(item) !== groupOf(part[row - 1]!)) && (
                    <tr className="group">
                      <th colSpan={columns.length} scope="colgroup">
                        {groupOf(item)}
                      </th>
                    </tr>
                  )}
                  <tr>
                    {columns.map(({ title, cell, className, plain }, i) => (
                      <td key={title} className={className} data-title={(plain ?? i === 0) ? undefined : title}>
                        {cell(item)}
                      </td>
                    ))}
                  </tr>
                </Fragment>
              ))}
            </tbody>
          </table>
        )
      }
    </Paged>
  );
}
