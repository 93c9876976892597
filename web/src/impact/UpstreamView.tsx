import { CircleSlash } from "lucide-react";
import { useMemo } from "react";
import type { Lineage } from "../api/types";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { groupBy } from "../lib/collections";
import { pathOf } from "../lib/names";
import { Empty } from "../ui/States";
import { DoubtSheet } from "./DoubtSheet";
import { PastCaveat, useAsOf } from "./Past";
import { ReachedSheet, Truncated } from "./ReachedSheet";

/** Everything that feeds a table or column. */
export function UpstreamView({ lineage, column, indirect }: { lineage: Lineage; column?: string; indirect: boolean }) {
  const text = useText().impact;
  const asOf = useAsOf();
  const table = lineage.tables[0]?.name ?? "";
  const tables = useMemo(() => {
    const leaving = groupBy(lineage.edges, (edge) => edge.from);
    return lineage.tables
      .map((node) => ({
        ...node,
        columns: node.columns?.filter(({ distance }) => distance > 0),
        jobs: [...new Set(leaving.get(node.name)?.flatMap((edge) => edge.jobs ?? []))],
      }))
      .filter(({ distance, columns }) => distance > 0 || columns?.length);
  }, [lineage]);
  const { first = [], touching = 0, hiding = 0 } = lineage.gaps ?? {};
  return (
    <div className="page wide">
      <PastCaveat dated={lineage.asOf} />
      {lineage.truncated && <Truncated />}
      {tables.length === 0 && (
        <section className="sheet">
          <Empty icon={CircleSlash} title={text.nothingFeeds(pathOf(table, column))} advice={text.nothingAdvice} />
        </section>
      )}
      <ReachedSheet
        title={text.feeds(pathOf(table, column))}
        tables={tables}
        pathTo={({ name }) =>
          column
            ? urls.column({ table, column, indirect, show: name, asOf })
            : urls.path({ from: name, to: table, asOf })
        }
      />
      <DoubtSheet gaps={first} total={touching + hiding} />
    </div>
  );
}
