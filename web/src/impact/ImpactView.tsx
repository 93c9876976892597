import type { Assessment, Usage } from "../api/types";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { DoubtSheet } from "./DoubtSheet";
import { OwnerSheet } from "./OwnerSheet";
import { PastCaveat, useAsOf } from "./Past";
import { ReachedSheet, Truncated } from "./ReachedSheet";
import { UseSheet } from "./UseSheet";
import { Verdict } from "./Verdict";

const roleOf = ({ how }: Usage) => (how === "write" || how === "ddl" ? how : "read");

/** The verdict, the statements behind it, what lies further down, and the doubts. */
export function ImpactView({ impact }: { impact: Assessment }) {
  const text = useText().impact;
  const { table, column, verdict, uses, itself, tables, deadEnds, doubts, truncated } = impact;
  const asOf = useAsOf();
  const doubted = <DoubtSheet gaps={doubts} />;
  return (
    <div className="page wide">
      <PastCaveat dated={impact.asOf} />
      <Verdict impact={impact} />
      {verdict === "unknown" && doubted}
      {(["read", "write", "ddl"] as const).map((role) => (
        <UseSheet
          key={role}
          title={text.uses[role]}
          uses={uses.filter((use) => roleOf(use) === role)}
          about={column}
          of={table}
        />
      ))}
      <OwnerSheet impact={impact} />
      {truncated && <Truncated />}
      <ReachedSheet
        title={text.further}
        tables={itself ? [itself, ...tables] : tables}
        // The shortest way between the tables need not be the column's.
        pathTo={({ name }) =>
          column
            ? urls.column({ table, column, indirect: true, show: name, asOf })
            : urls.path({ from: table, to: name, asOf })
        }
      />
      <UseSheet title={text.readFurther} hint={text.readFurtherHint} uses={deadEnds} />
      {verdict !== "unknown" && doubted}
    </div>
  );
}
