import { CircleCheck } from "lucide-react";
import { answer, api } from "../api/client";
import { useUnused } from "../api/queries";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { DoubtSheet } from "../impact/DoubtSheet";
import { sum } from "../lib/collections";
import { ListTools } from "../ui/ListTools";
import { PageHead } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { useListQuery } from "../ui/useFilter";
import { UnusedSheets } from "./UnusedSheets";

const load = () => answer(api.GET("/api/v1/unused", { params: { query: { format: "csv" } }, parseAs: "text" }));

export function UnusedPage() {
  const { unused: text, nav, states } = useText();
  const { query, onMore } = useListQuery();
  const found = useUnused(query);
  useTitle(nav.unused);
  return (
    <div className="page">
      <PageHead title={nav.unused} below={text.about} tools={<ListTools name="unused" load={load} />} />
      <Answer query={found}>
        {(unused) =>
          sum(Object.values(unused.totals)) > 0 ? (
            <>
              <UnusedSheets unused={unused} onMore={onMore} />
              <DoubtSheet gaps={unused.doubts} filtered />
            </>
          ) : query.q || found.isPlaceholderData ? (
            <p className="muted">{states.noMatch}</p>
          ) : (
            <Empty icon={CircleCheck} title={text.none} advice={text.noneAdvice} />
          )
        }
      </Answer>
    </div>
  );
}
