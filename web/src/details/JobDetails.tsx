import { useJob } from "../api/queries";
import { useText } from "../i18n";
import { JobLink } from "../ui/Name";
import { Paged } from "../ui/Paged";
import { Answer } from "../ui/States";
import { GapList } from "./GapList";
import { JobFacts } from "./JobFacts";
import { Section } from "./Section";
import { StepView } from "./StepView";

export function JobDetails({ id }: { id: string }) {
  const text = useText();
  return (
    <Answer query={useJob(id)}>
      {(job) => (
        <>
          <header className="details-head">
            <p className="muted">{text.kinds.job}</p>
            <h2>
              <JobLink id={id} />
            </h2>
            <JobFacts job={job} />
          </header>
          <Section title={text.nav.gaps} count={job.gaps?.length ?? 0}>
            <GapList gaps={job.gaps ?? []} />
          </Section>
          <Section title={text.job.steps} count={job.steps.length}>
            <Paged items={job.steps} size={5}>
              {(part) => part.map((step, i) => <StepView key={i} step={step} job={id} index={i} />)}
            </Paged>
          </Section>
        </>
      )}
    </Answer>
  );
}
