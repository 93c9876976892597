import { SquareFunction } from "lucide-react";
import { getJobs, useJobs } from "../api/queries";
import { useText } from "../i18n";
import { sourceOf } from "../lib/names";
import { FilePath, RoutineLink } from "../ui/Name";
import { Answer, Empty } from "../ui/States";
import { useListQuery } from "../ui/useFilter";
import { JobLists } from "./JobLists";
import { ListSheet } from "./ListSheet";

async function load() {
  const { jobs } = await getJobs({ routines: true, limit: 0 });
  return [["routine", "job", "file"], ...jobs.map(({ routine, id, file }) => [routine, id, file])];
}

export function RoutinesPage() {
  const { calls: text, job, nav } = useText();
  const { query, onMore } = useListQuery();
  const answer = useJobs({ routines: true, ...query });
  return (
    <JobLists title={nav.routines} about={text.about}>
      <Answer query={answer}>
        {({ jobs, total }) =>
          total === 0 && !query.q && !answer.isPlaceholderData ? (
            <Empty icon={SquareFunction} title={text.none} advice={text.noneAdvice} />
          ) : (
            <ListSheet
              title={text.count(total)}
              items={jobs}
              total={total}
              onMore={onMore}
              csv={{ name: "routines", load }}
              columns={[
                { title: text.routine, cell: ({ id, routine = "" }) => <RoutineLink job={id} name={routine} /> },
                {
                  title: job.file,
                  cell: ({ id, file }) => (
                    <span className="mono muted">
                      <FilePath path={[sourceOf(id), file].filter(Boolean).join("/")} />
                    </span>
                  ),
                  plain: true,
                },
              ]}
            />
          )
        }
      </Answer>
    </JobLists>
  );
}
