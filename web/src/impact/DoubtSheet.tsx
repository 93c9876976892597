import type { Doubt } from "../api/types";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { Sheet } from "../ui/Sheet";
import { useFilter } from "./useFilter";

/** The gaps that could have kept something off the page. People drop columns on its word. */
export function DoubtSheet({ gaps, total = gaps.length }: { gaps: Doubt[]; total?: number }) {
  const { impact: text, states } = useText();
  const shown = useFilter(gaps, ({ job, file, message, about }) => [job, file, message, about]);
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
