import { CalendarOff } from "lucide-react";
import { answer, api } from "../api/client";
import { useRaces } from "../api/queries";
import type { TaskAccess } from "../api/types";
import { JobLists } from "../catalog/JobLists";
import { useText } from "../i18n";
import { DoubtSheet } from "../impact/DoubtSheet";
import { FilteredSheet } from "../ui/FilteredSheet";
import { ListTools } from "../ui/ListTools";
import { JobLink, StatementLink, TableLink } from "../ui/Name";
import { Some } from "../ui/Some";
import { Answer, Empty } from "../ui/States";

const load = () => answer(api.GET("/api/v1/races", { params: { query: { format: "csv" } }, parseAs: "text" }));

/** Tasks that read a table, and do not wait for the task of their workflow that writes it. */
export function RacesPage() {
  const { races: text, nav, kinds } = useText();
  return (
    <JobLists title={nav.races} about={text.about}>
      <Answer query={useRaces()}>
        {({ workflows, tasks, races, missing, doubts }) =>
          workflows === 0 ? (
            <Empty icon={CalendarOff} title={text.noWorkflows} advice={text.noWorkflowsAdvice} />
          ) : (
            <>
              <div className="row">
                <h2 className="finding">{text.summary(races.length, tasks, workflows)}</h2>
                <ListTools name="races" load={load} />
              </div>
              <FilteredSheet
                title={nav.races}
                items={races}
                size={50}
                groupOf={(race) => race.workflow}
                textsOf={({ workflow, table, view, reader, writers }) => [
                  workflow,
                  table,
                  view,
                  ...[reader, ...writers].flatMap(({ job, task }) => [job, task]),
                ]}
                columns={[
                  { title: text.reader, cell: (race) => <Task {...race.reader} /> },
                  {
                    title: text.table,
                    cell: ({ table, view }) => (
                      <>
                        <TableLink name={table} />
                        {view && <p className="muted under-name">{text.through(view)}</p>}
                      </>
                    ),
                  },
                  {
                    title: text.fault,
                    cell: (race) => <span className="tag warning">{race.reversed ? text.before : text.noWait}</span>,
                    plain: true,
                  },
                  {
                    title: text.writers,
                    cell: ({ writers }) => (
                      <Some atFirst={2}>
                        {writers.map((writer, i) => (
                          <Task key={i} {...writer} />
                        ))}
                      </Some>
                    ),
                  },
                ]}
              />
              <FilteredSheet
                title={text.missing}
                hint={text.missingHint}
                items={missing}
                textsOf={({ job, task }) => [job, task]}
                columns={[
                  { title: kinds.job, cell: ({ job }) => <JobLink id={job} folders /> },
                  { title: text.waitsFor, cell: ({ task }) => <span className="mono">{task}</span> },
                ]}
              />
              <DoubtSheet gaps={doubts} />
            </>
          )
        }
      </Answer>
    </JobLists>
  );
}

function Task({ task, ...place }: TaskAccess) {
  return (
    <div>
      <StatementLink {...place} under={task} />
    </div>
  );
}
