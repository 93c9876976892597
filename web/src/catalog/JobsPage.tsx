import { FileCode } from "lucide-react";
import { getJobs, useJobs } from "../api/queries";
import { useParams } from "../app/router";
import { useText } from "../i18n";
import { jobName, sourceOf } from "../lib/names";
import { JobLink } from "../ui/Name";
import { Answer, Empty } from "../ui/States";
import { useListQuery } from "../ui/useFilter";
import { JobLists } from "./JobLists";
import { ListSheet } from "./ListSheet";

/** All jobs, those of one source, or those that call a function. */
export function JobsPage() {
  const { job: text, nav, kinds, count, time } = useText();
  const params = useParams();
  const [called, source] = [params.get("function") ?? undefined, params.get("source") ?? undefined];
  const { query, onMore } = useListQuery();
  const answer = useJobs({ function: called, source, ...query });
  async function load() {
    const { jobs } = await getJobs({ function: called, source, limit: 0 });
    const rows = jobs.map(({ id, kind, file, lastSeen }) => [sourceOf(id), jobName(id), kind, file, lastSeen]);
    return [["source", "job", "format", "file", "last_seen"], ...rows];
  }
  return (
    <JobLists title={called ? text.calling(called) : source ? text.ofSource(source) : nav.jobs} about={text.about}>
      <Answer query={answer}>
        {({ jobs, total }) =>
          total === 0 && !query.q && !answer.isPlaceholderData ? (
            <Empty icon={FileCode} title={text.none} advice={called ? text.noCallers(called) : text.noneAdvice} />
          ) : (
            <ListSheet
              title={count.jobs(total)}
              items={jobs}
              total={total}
              onMore={onMore}
              csv={{ name: "jobs", load }}
              columns={[
                { title: kinds.job, cell: ({ id }) => <JobLink id={id} folders /> },
                { title: text.source, cell: ({ id }) => sourceOf(id) },
                { title: text.format, cell: ({ kind }) => <span className="tag">{kind}</span>, plain: true },
                jobs.some((job) => job.lastSeen) && {
                  title: text.lastSeen,
                  cell: ({ lastSeen }) => lastSeen && time(lastSeen),
                  className: "number",
                },
              ]}
            />
          )
        }
      </Answer>
    </JobLists>
  );
}
