import type { Gap } from "../api/types";
import { useText } from "../i18n";
import { Paged } from "../ui/Paged";
import { SeverityIcon } from "../ui/SeverityIcon";
import type { Analysis } from "./analysis";

export function Problems({
  analysis: { gaps, total, tables },
  onPick,
}: {
  analysis: Analysis;
  onPick: (gap: Gap) => void;
}) {
  const { count, gaps: text, message } = useText();
  return (
    <footer className="problems">
      <p className="muted" role="status">
        {[
          count.statements(total),
          count.tables(tables.length),
          gaps.length > 0 ? count.gaps(gaps.length) : text.none,
        ].join(" · ")}
      </p>
      <Paged items={gaps} size={30}>
        {(part) =>
          part.map((gap, i) => (
            <button key={i} onClick={() => onPick(gap)}>
              <SeverityIcon severity={gap.severity} />
              <span className="mono muted">{[gap.line, gap.column].filter(Boolean).join(":")}</span>
              {message(gap.message)}
            </button>
          ))
        }
      </Paged>
    </footer>
  );
}
