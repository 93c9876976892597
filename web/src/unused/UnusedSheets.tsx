import type { Unused, UnusedTable } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { ColumnNames } from "../impact/ColumnNames";
import { classes } from "../ui/classes";
import { FilteredSheet } from "../ui/FilteredSheet";
import { JobLink, JobLinks, TableLinks, TableName } from "../ui/Name";

const certainFirst = <T extends Pick<UnusedTable, "verdict">>(list: T[]) =>
  list.toSorted((a, b) => Number(b.verdict === "unused") - Number(a.verdict === "unused"));

/** The lists of what nothing reads. Each name leads to its impact, which has the evidence. */
export function UnusedSheets({ unused, onMore }: { unused: Unused; onMore: () => void }) {
  const { unused: text, impact, kinds, job, table: tableText, states, date } = useText();
  const { tables, upstream, columns, jobs, idle, kept, totals } = unused;
  const verdict = {
    title: impact.verdict,
    plain: true,
    cell: (item: Pick<UnusedTable, "verdict">) => (
      <span className={classes("tag", item.verdict === "unused" ? "good" : "warning")}>
        {text.verdicts[item.verdict]}
      </span>
    ),
  };
  const tableColumns = (list: UnusedTable[]) => [
    { title: kinds.table, cell: (table: UnusedTable) => <ImpactLink {...table} /> },
    verdict,
    list.some(({ feeds }) => feeds) && {
      title: text.feeds,
      cell: ({ name, feeds = [] }: UnusedTable) =>
        feeds.length === 1 && feeds[0] === name ? (
          <span className="muted">{text.itself}</span>
        ) : (
          <TableLinks names={feeds} />
        ),
    },
    { title: tableText.writers, cell: ({ writers }: UnusedTable) => <JobLinks ids={writers} /> },
    list.some(({ lastWritten }) => lastWritten) && {
      title: text.lastWritten,
      cell: ({ lastWritten }: UnusedTable) => lastWritten && date(lastWritten),
      className: "number",
    },
  ];
  const columnsWith = (wanted: UnusedTable["verdict"]) =>
    columns.some((table) => table.columns.some((column) => column.verdict === wanted)) && {
      title: text.verdicts[wanted],
      cell: ({ table, columns: own }: (typeof columns)[number]) => (
        <ColumnNames table={table} names={own.filter((each) => each.verdict === wanted).map(({ name }) => name)} />
      ),
    };
  return (
    <>
      <FilteredSheet
        title={text.tables}
        items={certainFirst(tables)}
        total={totals.tables}
        onMore={onMore}
        columns={tableColumns(tables)}
      />
      <FilteredSheet
        title={text.upstream}
        hint={text.upstreamHint}
        items={certainFirst(upstream)}
        total={totals.upstream}
        onMore={onMore}
        columns={tableColumns(upstream)}
      />
      <FilteredSheet
        title={text.jobs}
        items={certainFirst(jobs)}
        total={totals.jobs}
        onMore={onMore}
        columns={[
          { title: kinds.job, cell: (each) => <JobLink id={each.job} folders /> },
          verdict,
          { title: job.writes, cell: ({ writes }) => <TableLinks names={writes} /> },
          jobs.some(({ lastRun }) => lastRun) && {
            title: job.lastSeen,
            cell: ({ lastRun }) => lastRun && date(lastRun),
            className: "number",
          },
        ]}
      />
      <FilteredSheet
        title={text.columns}
        hint={text.columnsHint}
        items={columns}
        total={totals.columns}
        onMore={onMore}
        columns={[
          { title: kinds.table, cell: ({ table }) => <ImpactLink name={table} /> },
          columnsWith("unused"),
          columnsWith("unknown"),
          {
            title: tableText.columns,
            cell: (table) => states.counted(table.columns.length, table.of),
            className: "number",
          },
        ]}
      />
      <FilteredSheet
        title={text.idle}
        items={idle}
        total={totals.idle}
        onMore={onMore}
        columns={[
          { title: kinds.table, cell: ({ table }) => <ImpactLink name={table} /> },
          {
            title: tableText.columns,
            cell: ({ table, columns: names }) =>
              names ? <ColumnNames table={table} names={names} /> : <span className="muted">{impact.wholeTable}</span>,
          },
          { title: text.unlogged, cell: ({ unlogged }) => <JobLinks ids={unlogged} /> },
          { title: text.lastRead, cell: ({ lastRead }) => date(lastRead), className: "number" },
          { title: text.logsEnd, cell: ({ logsEnd }) => date(logsEnd), className: "number" },
        ]}
      />
      <FilteredSheet
        title={text.kept}
        items={kept}
        total={totals.kept}
        onMore={onMore}
        columns={[
          { title: kinds.table, cell: ({ name }) => <ImpactLink name={name} /> },
          { title: text.why, cell: ({ reason }) => <span className="muted">{text.reasons[reason]}</span>, plain: true },
        ]}
      />
    </>
  );
}

function ImpactLink({ name, kind }: { name: string; kind?: string }) {
  return (
    <Link className="plain-link" to={urls.impact({ table: name })}>
      <TableName name={name} kind={kind} />
    </Link>
  );
}
