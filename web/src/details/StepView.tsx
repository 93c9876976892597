import type { Step } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { TableLink } from "../ui/Name";
import { SqlView } from "../ui/SqlView";
import { Passages } from "./Passages";
import { StepPlace } from "./StepPlace";

interface Props {
  step: Step;
  job: string;
  index: number;
  passagesOpen?: boolean;
}

export function StepView({ step, job, index, passagesOpen }: Props) {
  const { job: text, nav } = useText();
  return (
    <article className="stack step">
      <dl className="facts">
        <dt>{text.writes}</dt>
        <dd>
          <TableLink name={step.target} />
        </dd>
        {step.edges.length > 0 && <dt>{text.reads}</dt>}
        {step.edges.length > 0 && (
          <dd className="row">
            {step.edges.map(({ from }) => (
              <TableLink key={from} name={from} />
            ))}
          </dd>
        )}
        {step.functions && <dt>{nav.functions}</dt>}
        {step.functions && (
          <dd className="row">
            {step.functions.map((name) => (
              <Link key={name} className="mono link" to={urls.jobs({ function: name })}>
                {name}
              </Link>
            ))}
          </dd>
        )}
      </dl>
      <StepPlace {...step} inside={urls.inside(job, index)} />
      <SqlView {...step} />
      <Passages passages={step.through} open={passagesOpen} />
    </article>
  );
}
