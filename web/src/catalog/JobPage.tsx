import { Workflow } from "lucide-react";
import { useJob } from "../api/queries";
import type { Step } from "../api/types";
import { Link } from "../app/Link";
import { countOf, useParams } from "../app/router";
import { urls } from "../app/urls";
import { useTitle } from "../app/useTitle";
import { CallSheets } from "../details/CallSheets";
import { GapList } from "../details/GapList";
import { JobFacts } from "../details/JobFacts";
import { StepView } from "../details/StepView";
import { useText } from "../i18n";
import { UseSheet } from "../impact/UseSheet";
import { classes } from "../ui/classes";
import { Dotted, FilePath, TableLink } from "../ui/Name";
import { Paged } from "../ui/Paged";
import { Answer } from "../ui/States";
import { PageHead, Sheet } from "../ui/Sheet";

const scrollTo = (step: HTMLElement | null) => void step?.scrollIntoView({ block: "nearest" });

export function JobPage() {
  const text = useText();
  const params = useParams();
  const id = params.get("id") ?? "";
  const isWanted = ({ file, line }: Pick<Step, "file" | "line">) =>
    line === countOf(params.get("line")) && (file ?? null) === params.get("file");
  useTitle(id);
  const inside = (
    <Link className="button push" to={urls.inside(id)}>
      <Workflow size={14} />
      {text.job.inside}
    </Link>
  );
  return (
    <Answer query={useJob(id)} suggest={urls.job}>
      {(job) => {
        const { name, steps, gaps = [], tables = [], deadEnds = [] } = job;
        const own = countOf(params.get("step")) ?? steps.findIndex(isWanted);
        // A statement that fills a temporary table stands under the step that reads it.
        const wanted = own >= 0 ? own : steps.findIndex(({ through }) => through?.some(isWanted));
        return (
          <div className="page">
            <PageHead
              above={job.routine ? text.calls.routine : text.kinds.job}
              title={job.routine ? <Dotted name={job.routine} /> : <FilePath path={name} />}
              tools={steps.length > 0 && inside}
            />
            <div className="sheet sheet-body">
              <JobFacts job={job} />
            </div>
            {gaps.length > 0 && (
              <Sheet title={text.nav.gaps} note={text.number(gaps.length)}>
                <div className="sheet-body stack">
                  <GapList gaps={gaps} />
                </div>
              </Sheet>
            )}
            {(job.routine || job.invokes) && <CallSheets id={id} />}
            {tables.length > 0 && (
              <Sheet title={text.job.declares} note={text.count.tables(tables.length)}>
                <Paged items={tables} size={60} className="sheet-foot">
                  {(part) => (
                    <div className="sheet-body name-grid">
                      {part.map((table) => (
                        <TableLink key={table.name} name={table.name} kind={table.kind} />
                      ))}
                    </div>
                  )}
                </Paged>
              </Sheet>
            )}
            <Paged key={id} items={steps} size={wanted + 21}>
              {(part) =>
                part.map((step, i) => (
                  <div
                    key={i}
                    ref={i === wanted ? scrollTo : undefined}
                    className={classes("sheet sheet-body", { wanted: i === wanted })}
                  >
                    <StepView step={step} job={id} index={i} passagesOpen={i === wanted && own < 0} />
                  </div>
                ))
              }
            </Paged>
            {steps.length === 0 && <p className="muted">{text.job.noSteps}</p>}
            {deadEnds.length > 0 && (
              <UseSheet
                title={text.job.alsoReads}
                hint={text.job.alsoReadsHint}
                uses={deadEnds.map((end) => ({ ...end, job: id, how: "select" }))}
              />
            )}
          </div>
        );
      }}
    </Answer>
  );
}
