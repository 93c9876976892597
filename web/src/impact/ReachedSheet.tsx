import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { useMemo } from "react";
import type { Affected } from "../api/types";
import { Link } from "../app/Link";
import { oneOf, update, useParams } from "../app/router";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { FilteredSheet } from "../ui/FilteredSheet";
import { JobLinks, TableLink } from "../ui/Name";
import { OwnerNames } from "../ui/Owners";
import { ColumnNames } from "./ColumnNames";

const sortKeys = ["distance", "name"] as const;
const pathsOf = ({ columns = [] }: Affected) => columns.map(({ name, field }) => pathOf(name, field));

interface Props {
  title: string;
  tables: Affected[];
  pathTo: (table: Affected) => string;
}

/** The tables that a walk reached, one row for each. */
export function ReachedSheet({ title, tables, pathTo }: Props) {
  const { impact: text, table: tableText, owners: ownerText, nav } = useText();
  const params = useParams();
  const sort = oneOf(params.get("sort"), sortKeys) ?? "distance";
  const descending = params.has("descending");
  const sorted = useMemo(
    () => tables.toSorted((a, b) => (a[sort] < b[sort] ? -1 : Number(a[sort] > b[sort])) * (descending ? -1 : 1)),
    [tables, sort, descending],
  );
  function sorting(key: (typeof sortKeys)[number]) {
    const Icon = key !== sort ? ChevronsUpDown : descending ? ArrowDown : ArrowUp;
    const head = (
      <button onClick={() => update({ sort: key, descending: key === sort && !descending }, { replace: true })}>
        {text.headers[key]}
        <Icon size={12} />
      </button>
    );
    const order = descending ? "descending" : "ascending";
    return { title: text.headers[key], head, sorted: key === sort ? order : undefined } as const;
  }
  const rows = (
    <span className="tag" title={text.rowsHint}>
      {text.rows}
    </span>
  );
  const path = (table: Affected) => (
    <Link className="link" to={pathTo(table)}>
      {nav.path}
    </Link>
  );
  return (
    <FilteredSheet
      title={title}
      items={sorted}
      size={50}
      textsOf={(table) => [
        table.name,
        ...table.jobs,
        ...(table.owners ?? []),
        ...pathsOf(table).map((each) => pathOf(table.name, each)),
      ]}
      columns={[
        {
          ...sorting("distance"),
          cell: (table) => <span className="tag">{table.distance}</span>,
          className: "ordinal",
        },
        { ...sorting("name"), cell: ({ name, kind }) => <TableLink name={name} kind={kind} />, plain: true },
        tables.some((table) => table.rows || table.columns) && {
          title: tableText.columns,
          cell: (table) => <ColumnNames table={table.name} names={pathsOf(table)} after={table.rows && rows} />,
        },
        { title: nav.jobs, cell: (table) => <JobLinks ids={table.jobs} /> },
        tables.some(({ owners }) => owners) && {
          title: ownerText.title,
          cell: ({ owners }) => <OwnerNames names={owners} />,
        },
        {
          title: nav.path,
          head: <span className="unseen">{nav.path}</span>,
          cell: path,
          className: "number",
          plain: true,
        },
      ]}
    />
  );
}

export function Truncated({ told }: { told?: string }) {
  const text = useText().impact;
  return (
    <p className="caveat" role="status">
      {told ?? text.truncated}
      <button className="link" onClick={() => update({ all: true })}>
        {text.loadAll}
      </button>
    </p>
  );
}
