import type { Doubt } from "../api/types";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { Sheet } from "../ui/Sheet";
import { useFilter } from "../ui/useFilter";

interface Props {
  gaps: Doubt[];
  total?: number;
  /** The server has applied the page's filter. */
  filtered?: boolean;
}

/** The gaps that could have kept something off the page. People drop columns on its word. */
export function DoubtSheet({ gaps, total = gaps.length, filtered = false }: Props) {
  const { impact: text, states, message } = useText();
  const shown = useFilter(gaps, filtered ? undefined : (gap) => [gap.job, gap.file, message(gap.message), gap.about]);
  if (total === 0) return null;
  const whole = shown.length === gaps.length;
  return (
    <Sheet title={text.doubts} note={`${states.counted(whole ? total : shown.length, total)} · ${text.doubtsHint}`}>
      {shown.length === 0 ? (
        <p className="sheet-body muted">{states.noMatch}</p>
      ) : (
        <div className="sheet-body stack">
          <GapList gaps={shown} total={whole ? total : undefined} named />
        </div>
      )}
    </Sheet>
  );
}
