import { FileCode } from "lucide-react";
import { useJobs } from "../api/queries";
import type { JobHead } from "../api/types";
import { Link } from "../app/Link";
import { useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { JobLink } from "../ui/Name";
import { PageHead } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { type ListColumn, ListSheet, useListQuery } from "./ListSheet";

/** All jobs, those of one source, or those that call a function. */
export function JobsPage() {
  const text = useText();
  const params = useParams();
  const [called, source] = [params.get("function") ?? undefined, params.get("source") ?? undefined];
  const title = called ? text.job.calling(called) : source ? text.job.ofSource(source) : text.nav.jobs;
  useTitle(title);
  const { query, onMore } = useListQuery();
  const answer = useJobs({ function: called, source, ...query });

  const columns: ListColumn<JobHead>[] = [
    { title: text.kinds.job, cell: ({ id }) => <JobLink id={id} folders /> },
    { title: text.job.source, cell: ({ id }) => id.slice(0, id.indexOf("/")) },
    { title: text.job.format, cell: ({ kind }) => <span className="tag">{kind}</span> },
  ];
  const lastSeen: ListColumn<JobHead> = {
    title: text.job.lastSeen,
    cell: (job) => job.lastSeen && text.time(job.lastSeen),
    numeric: true,
  };
  return (
    <Answer query={answer}>
      {({ jobs, total }) =>
        total === 0 && !query.q && !answer.isPlaceholderData ? (
          <Empty
            icon={FileCode}
            title={text.job.none}
            advice={called ? text.job.noCallers(called) : text.job.noneAdvice}
          >
            <Link className="button" to={called ? "/functions" : "/"}>
              {called ? text.nav.functions : text.nav.home}
            </Link>
          </Empty>
        ) : (
          <div className="page">
            <PageHead title={title} below={text.job.about} />
            <ListSheet
              title={text.count.jobs(total)}
              items={jobs}
              total={total}
              onMore={onMore}
              nameOf={(job) => job.id}
              columns={jobs.some((job) => job.lastSeen) ? [...columns, lastSeen] : columns}
            />
          </div>
        )
      }
    </Answer>
  );
}
