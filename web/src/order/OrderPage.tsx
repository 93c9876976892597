import { answer, api } from "../api/client";
import { useOrder } from "../api/queries";
import type { RunOrder } from "../api/types";
import { useParams } from "../app/router";
import { useText } from "../i18n";
import { DoubtSheet } from "../impact/DoubtSheet";
import { Truncated } from "../impact/ReachedSheet";
import { SubjectBars, useSubject } from "../impact/SubjectBars";
import { UseSheet } from "../impact/UseSheet";
import { pathOf } from "../lib/names";
import { FilteredSheet } from "../ui/FilteredSheet";
import { ListTools } from "../ui/ListTools";
import { JobLink, JobLinks, TableLink, TableLinks } from "../ui/Name";
import { Answer } from "../ui/States";

/** The jobs to run again after a table's data has changed. */
export function OrderPage() {
  const text = useText().nav;
  const { table, column, suggest } = useSubject();
  const order = useOrder({ table, column, limit: useParams().has("all") ? 0 : 10_000 });
  const query = { table, column, limit: 0, format: "csv" } as const;
  const load = () => answer(api.GET("/api/v1/order", { params: { query }, parseAs: "text" }));
  return (
    <>
      <SubjectBars title={text.order}>
        <ListTools name={`${pathOf(table, column)}-order`} load={load} />
      </SubjectBars>
      <Answer query={order} suggest={suggest}>
        {(found) => <OrderView order={found} />}
      </Answer>
    </>
  );
}

function OrderView({ order: { table, column, waves, cycles, readers, doubts, truncated } }: { order: RunOrder }) {
  const { order: text, kinds, job: jobText, number } = useText();
  const runs = waves.flatMap(({ jobs }, i) => jobs.map((run) => ({ ...run, wave: i + 1 })));
  const early = cycles.flatMap((cycle, i) => cycle.early.map((read) => ({ ...read, cycle: i + 1 })));
  const subject = pathOf(table, column);
  const cycleTag = (n: number) => <span className="tag warning">{text.cycle(n)}</span>;
  const job = (run: (typeof runs)[number]) => (
    <div className="row">
      <JobLink id={run.job} folders />
      {run.view && <span className="tag">{text.view}</span>}
      {run.cycle && cycleTag(run.cycle)}
    </div>
  );
  return (
    <div className="page wide">
      <h2 className="finding">
        {runs.length > 0 ? text.summary(subject, runs.length, waves.length) : text.none(subject)}
      </h2>
      {cycles.length > 0 && <p className="caveat">{text.hasCycles(cycles.length)}</p>}
      {truncated && <Truncated />}
      <FilteredSheet
        title={text.jobs}
        hint={text.jobsHint}
        items={runs}
        size={100}
        textsOf={(run) => [run.job, ...run.reads, ...run.writes]}
        groupOf={(run) => text.wave(number(run.wave))}
        columns={[
          { title: kinds.job, cell: job, className: "leading" },
          { title: jobText.reads, cell: (run) => <TableLinks names={run.reads} /> },
          { title: jobText.writes, cell: (run) => <TableLinks names={run.writes} /> },
        ]}
      />
      <FilteredSheet
        title={text.cycles}
        hint={text.cyclesHint}
        items={early}
        textsOf={(read) => [read.job, read.table, ...read.writers]}
        groupOf={(read) => text.cycle(read.cycle)}
        columns={[
          { title: kinds.job, cell: (read) => <JobLink id={read.job} folders /> },
          { title: jobText.reads, cell: (read) => <TableLink name={read.table} /> },
          { title: text.laterWriters, cell: (read) => <JobLinks ids={read.writers} /> },
        ]}
      />
      <UseSheet title={text.readers} hint={text.readersHint} uses={readers} />
      <DoubtSheet gaps={doubts} />
    </div>
  );
}
