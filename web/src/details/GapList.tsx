import type { Doubt } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { groupBy, keyOf } from "../lib/collections";
import { FilePath } from "../ui/Name";
import { Paged } from "../ui/Paged";
import { SeverityIcon } from "../ui/SeverityIcon";
import "./Details.css";

const placeOf = (...parts: (string | number | undefined)[]) => <FilePath path={parts.filter(Boolean).join(":")} />;

/** A statement that runs several times, as in a loop, has its gap each time. */
function withoutRepeats(gaps: Doubt[]) {
  const alike = groupBy(gaps, (gap) =>
    keyOf(gap.source, gap.job, gap.file, `${gap.line}:${gap.column}`, gap.message, gap.about),
  );
  return [...alike.values()].map((repeats) => ({ ...repeats[0]!, times: repeats.length }));
}

interface Props {
  gaps: Doubt[];
  total?: number;
  onMore?: () => void;
  /** Each gap is named by its kind, where no heading does that. */
  named?: boolean;
}

export function GapList({ gaps, total, onMore, named = false }: Props) {
  const { gaps: text, message: translated } = useText();
  return (
    <Paged items={gaps} total={total} onMore={onMore} size={8}>
      {(part) =>
        withoutRepeats(part).map(
          ({ source, job, file, line, column, severity, code, message, about, accepted, times }, i) => (
            <div key={i} className="gap">
              <SeverityIcon severity={severity} />
              <p>
                {named && <b>{text.codes[code] ?? code} </b>}
                {translated(message)} {about && <span className="tag">{text.concerns(about)}</span>}
                {times > 1 && <span className="tag">×{times}</span>}{" "}
                {accepted && <span className="muted">{text.accepted(accepted)}</span>}
              </p>
              {source && job && code !== "unread_file" ? (
                <Link className="mono link" to={urls.job(`${source}/${job}`)}>
                  {placeOf(file ?? job, line, column)}
                </Link>
              ) : (
                <span className="mono muted">{placeOf(file || job || source, line, column)}</span>
              )}
            </div>
          ),
        )
      }
    </Paged>
  );
}
