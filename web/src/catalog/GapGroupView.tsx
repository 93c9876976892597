import { ChevronRight } from "lucide-react";
import type { GapGroup } from "../api/types";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { SeverityIcon } from "../ui/SeverityIcon";
import "../details/Details.css";
import "./GapGroupView.css";

/** The gaps of one cause, and what closes them. */
export function GapGroupView({
  group,
  open = false,
  onMore,
}: {
  group: GapGroup;
  open?: boolean;
  onMore?: () => void;
}) {
  const { gaps: text, count } = useText();
  return (
    <details className="section gap-group" open={open}>
      <summary>
        <ChevronRight size={14} />
        <SeverityIcon severity={group.severity} />
        <span className="gap-cause">
          <b>{text.codes[group.code] ?? group.code}</b>
          <span className="mono muted">{group.subject}</span>
        </span>
        {group.tableCount > 0 && <span className="tag">{count.tables(group.tableCount)}</span>}
        <span className="tag">{count.gaps(group.count)}</span>
      </summary>
      <div className="stack">
        <p className="gap-advice">
          {text.advice[group.code]?.replace("{subject}", () => group.subject ?? "") ?? group.advice}
        </p>
        <GapList gaps={group.gaps} total={group.count} onMore={onMore} />
      </div>
    </details>
  );
}
