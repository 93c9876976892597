import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { useMemo } from "react";
import type { Affected } from "../api/types";
import { Link } from "../app/Link";
import { oneOf, update, useParams } from "../app/router";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { JobLink, TableLink } from "../ui/Name";
import { Paged } from "../ui/Paged";
import { Sheet } from "../ui/Sheet";
import { ColumnNames } from "./ColumnNames";
import { Some } from "../ui/Some";
import { useFilter } from "./useFilter";

const sortKeys = ["distance", "name"] as const;
const pathsOf = ({ columns = [] }: Affected) => columns.map(({ name, field }) => pathOf(name, field));

interface Props {
  title: string;
  tables: Affected[];
  pathTo: (table: Affected) => string;
}

/** The tables that a walk reached, one row for each. */
export function ReachedSheet({ title, tables, pathTo }: Props) {
  const { impact: text, table: tableText, nav, states } = useText();
  const params = useParams();
  const sort = oneOf(params.get("sort"), sortKeys) ?? "distance";
  const descending = params.has("descending");
  const sorted = useMemo(
    () => tables.toSorted((a, b) => (a[sort] < b[sort] ? -1 : Number(a[sort] > b[sort])) * (descending ? -1 : 1)),
    [tables, sort, descending],
  );
  const shown = useFilter(sorted, (table) => [
    table.name,
    ...table.jobs,
    ...pathsOf(table).map((path) => pathOf(table.name, path)),
  ]);
  if (tables.length === 0) return null;
  const byColumn = tables.some(({ columns, rows }) => rows || columns);
  const order = descending ? "descending" : "ascending";
  return (
    <Sheet title={title} note={states.counted(shown.length, tables.length)}>
      <Paged items={shown} size={50} className="sheet-foot">
        {(part) => (
          <table className="list stacks reached">
            <thead>
              <tr>
                {sortKeys.map((key) => {
                  const Icon = key !== sort ? ChevronsUpDown : descending ? ArrowDown : ArrowUp;
                  const choose = () =>
                    update({ sort: key, descending: key === sort && !descending }, { replace: true });
                  return (
                    <th key={key} aria-sort={key === sort ? order : undefined}>
                      <button onClick={choose}>
                        {text.headers[key]}
                        <Icon size={12} />
                      </button>
                    </th>
                  );
                })}
                {byColumn && <th>{tableText.columns}</th>}
                <th colSpan={2}>{nav.jobs}</th>
              </tr>
            </thead>
            <tbody>
              {part.map((table) => (
                <tr key={table.name}>
                  <td>
                    <span className="tag">{table.distance}</span>
                  </td>
                  <td>
                    <TableLink name={table.name} kind={table.kind} />
                  </td>
                  {byColumn && (
                    <td>
                      <ColumnNames
                        table={table.name}
                        names={pathsOf(table)}
                        after={
                          table.rows && (
                            <span className="tag" title={text.rowsHint}>
                              {text.rows}
                            </span>
                          )
                        }
                      />
                    </td>
                  )}
                  <td>
                    <Some atFirst={2}>
                      {table.jobs.map((job) => (
                        <JobLink key={job} id={job} />
                      ))}
                    </Some>
                  </td>
                  <td className="number">
                    <Link className="link" to={pathTo(table)}>
                      {nav.path}
                    </Link>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {shown.length === 0 && <p className="sheet-foot">{states.noMatch}</p>}
    </Sheet>
  );
}

export function Truncated() {
  const text = useText().impact;
  return (
    <p className="caveat" role="status">
      {text.truncated}
      <button className="link" onClick={() => update({ all: true })}>
        {text.loadAll}
      </button>
    </p>
  );
}
