import type { Usage } from "../api/types";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { FilteredSheet } from "../ui/FilteredSheet";
import { StatementLink, TableLink } from "../ui/Name";
import { OwnerNames } from "../ui/Owners";
import { ColumnNames } from "./ColumnNames";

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
  const { impact: text, edgeKinds, kinds, table: tableText, owners: ownerText, time } = useText();
  const withTable = uses.some(({ table }) => table !== of);
  const reads = of !== undefined && uses.some(({ how }) => how !== "write" && how !== "ddl");
  const named = uses.some(({ columns = [], implied }) => implied || columns.some((column) => column !== about));

  const statement = ({ runs, lastRun, ...place }: Usage) => (
    <>
      <StatementLink {...place} logged={Boolean(runs)} />
      {runs && <p className="muted under-name">{text.runs(runs, lastRun && time(lastRun))}</p>}
    </>
  );
  const manner = ({ how, also = [] }: Usage) => (
    <div className="row tags">
      {[how, ...also].map((kind) => (
        <span key={kind} className="tag">
          {edgeKinds[kind] ?? kind}
        </span>
      ))}
    </div>
  );
  const names = ({ table, how, columns = [], implied }: Usage) =>
    about && implied ? (
      <span className="muted">{how === "write" ? text.byPosition : text.byStar}</span>
    ) : (
      <ColumnNames table={table} names={columns} />
    );
  const into = ({ target, how }: Usage) =>
    target ? (
      <TableLink name={target} />
    ) : (
      <span className="muted">{how === "select" ? text.nowhere : text.temporary}</span>
    );

  return (
    <FilteredSheet
      title={title}
      hint={hint}
      items={uses}
      textsOf={({ job, file, target, table, columns = [""], owners = [] }) => [
        ...owners,
        job,
        file,
        target === table ? undefined : target,
        ...columns.map((column) => (withTable ? pathOf(table, column) : column)),
      ]}
      columns={[
        { title: text.headers.statement, cell: statement, className: "leading" },
        withTable && { title: kinds.table, cell: ({ table }) => <TableLink name={table} /> },
        reads && { title: text.headers.how, cell: manner },
        named && { title: tableText.columns, cell: names },
        reads && { title: text.headers.target, cell: into, className: "quarter" },
        uses.some(({ owners }) => owners) && {
          title: ownerText.title,
          cell: ({ owners }) => <OwnerNames names={owners} />,
        },
      ]}
    />
  );
}
