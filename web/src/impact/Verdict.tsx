import { CircleCheck, CircleHelp, OctagonAlert } from "lucide-react";
import type { Assessment } from "../api/types";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { Dotted } from "../ui/Name";

const icons = { in_use: OctagonAlert, unknown: CircleHelp, unused: CircleCheck };

export function Verdict({
  impact: { table, column, verdict, readers, others, tables, doubts, truncated, asOf },
}: {
  impact: Assessment;
}) {
  const text = useText().impact;
  const Icon = icons[verdict];
  const reason = {
    in_use: text.readBy(readers, tables.length, truncated),
    unknown: text.couldHide(doubts.length),
    unused: text.nothingReads,
  }[verdict];
  return (
    <section className={`verdict verdict-${verdict}`} aria-label={text.verdict}>
      <Icon size={26} strokeWidth={1.75} />
      <h2>
        <span className="mono">
          <Dotted name={pathOf(table, column)} />
        </span>{" "}
        {(asOf ? text.pastVerdicts : text.verdicts)[verdict]}
      </h2>
      <p>
        {reason} {verdict !== "in_use" && others > 0 && text.mustChange(others)}
      </p>
    </section>
  );
}
