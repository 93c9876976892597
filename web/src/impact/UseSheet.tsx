import type { Usage } from "../api/types";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { StatementLink, TableLink } from "../ui/Name";
import { Paged } from "../ui/Paged";
import { Sheet } from "../ui/Sheet";
import { ColumnNames } from "./ColumnNames";
import { useFilter } from "./useFilter";

interface Props {
  title: string;
  hint?: string;
  uses: Usage[];
  /** The column that they all use, which no row need repeat. */
  about?: string;
  /** Likewise the table. Without one, they all only select. */
  of?: string;
}

/** Statements, each with where it stands and how it uses a table or column. */
export function UseSheet({ title, hint, uses, about, of }: Props) {
  const { impact: text, edgeKinds, kinds, table: tableText, states, time } = useText();
  const withTable = uses.some(({ table }) => table !== of);
  const shown = useFilter(uses, ({ job, file, target, table, columns = [""] }) => [
    job,
    file,
    target === table ? undefined : target,
    ...columns.map((column) => (withTable ? pathOf(table, column) : column)),
  ]);
  if (uses.length === 0) return null;
  const reads = of !== undefined && uses.some(({ how }) => how !== "write" && how !== "ddl");
  const named = uses.some(({ columns = [], implied }) => implied || columns.some((column) => column !== about));
  return (
    <Sheet title={title} note={[states.counted(shown.length, uses.length), hint].filter(Boolean).join(" · ")}>
      <Paged items={shown} size={20} className="sheet-foot">
        {(part) => (
          <table className="list stacks">
            <thead>
              <tr>
                <th className="statement">{text.headers.statement}</th>
                {withTable && <th>{kinds.table}</th>}
                {reads && <th>{text.headers.how}</th>}
                {named && <th>{tableText.columns}</th>}
                {reads && <th className="target">{text.headers.target}</th>}
              </tr>
            </thead>
            <tbody>
              {part.map(({ table, how, also = [], target, columns = [], implied, runs, lastRun, ...place }, i) => (
                <tr key={i}>
                  <td>
                    <StatementLink {...place} logged={Boolean(runs)} />
                    {runs && <p className="muted under-name">{text.runs(runs, lastRun && time(lastRun))}</p>}
                  </td>
                  {withTable && (
                    <td>
                      <TableLink name={table} />
                    </td>
                  )}
                  {reads && (
                    <td>
                      <div className="row tags">
                        {[how, ...also].map((kind) => (
                          <span key={kind} className="tag">
                            {edgeKinds[kind] ?? kind}
                          </span>
                        ))}
                      </div>
                    </td>
                  )}
                  {named && (
                    <td>
                      {about && implied ? (
                        <span className="muted">{how === "write" ? text.byPosition : text.byStar}</span>
                      ) : (
                        <ColumnNames table={table} names={columns} />
                      )}
                    </td>
                  )}
                  {reads && (
                    <td className={target && "into"}>
                      {target ? (
                        <TableLink name={target} />
                      ) : (
                        how === "select" && <span className="muted">{text.nowhere}</span>
                      )}
                    </td>
                  )}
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
