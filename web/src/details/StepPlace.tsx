import type { Step } from "../api/types";
import { Link } from "../app/Link";
import { useText } from "../i18n";
import { FilePath, JobLink } from "../ui/Name";

type Props = Pick<Step, "file" | "line" | "kind" | "dialect"> & {
  job?: string;
  step?: number;
  /** Where the step is drawn with its CTEs and subqueries. */
  inside?: string;
};

export function StepPlace({ job, step, file, line, kind, dialect, inside }: Props) {
  const { evidence: text, job: words } = useText();
  const place = (
    <span className="mono muted step-file">
      {file ? <FilePath path={line > 0 ? `${file}:${line}` : file} /> : line > 0 && text.line(line)}
    </span>
  );
  return (
    <div>
      <div className="row">
        {job ? <JobLink id={job} step={step} /> : place}
        <span className="tag push">{kind.replaceAll("_", " ")}</span>
        {dialect && <span className="tag">{dialect}</span>}
        {inside && (
          <Link className="link" to={inside}>
            {words.inside}
          </Link>
        )}
      </div>
      {job && <p className="under-name">{place}</p>}
    </div>
  );
}
