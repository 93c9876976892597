import { Funnel } from "lucide-react";
import { answer, api } from "../api/client";
import { useImpact, useUpstream } from "../api/queries";
import { oneOf, update, useParams } from "../app/router";
import { directions } from "../graph/model";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { Segmented, Toggle } from "../ui/Controls";
import { ListTools } from "../ui/ListTools";
import { Answer } from "../ui/States";
import { ImpactView } from "./ImpactView";
import { AsOfField, useAsOf } from "./Past";
import { SubjectBars, useSubject } from "./SubjectBars";
import { UpstreamView } from "./UpstreamView";

export function ImpactPage() {
  const text = useText();
  const params = useParams();
  const { table, column, suggest } = useSubject();
  const direction = oneOf(params.get("direction"), directions) ?? "downstream";
  const upstream = direction === "upstream";
  const indirect = params.get("indirect") === "1";
  const asOf = useAsOf();
  const request = { table, column, asOf, limit: params.has("all") ? 0 : 10_000 };
  const impact = useImpact(request, !upstream);
  const sources = useUpstream({ ...request, indirect, jobs: true, gaps: true }, upstream);

  function load() {
    const query = { ...request, limit: 0, format: "csv" } as const;
    return upstream
      ? answer(api.GET("/api/v1/upstream", { params: { query: { ...query, indirect } }, parseAs: "text" }))
      : answer(api.GET("/api/v1/impact", { params: { query }, parseAs: "text" }));
  }
  return (
    <>
      <SubjectBars title={text.nav.impact}>
        <Segmented
          label={text.toolbar.direction}
          value={direction}
          options={directions.map((each) => [each, text.directions[each]])}
          onChange={(value) => update({ direction: value })}
        />
        {column && upstream && (
          <Toggle
            icon={Funnel}
            label={text.toolbar.indirect}
            hint={text.toolbar.indirectHint}
            on={indirect}
            onChange={(on) => update({ indirect: on })}
          />
        )}
        <AsOfField />
        <ListTools
          name={[pathOf(table, column), upstream ? "upstream" : "impact", asOf].filter(Boolean).join("-")}
          load={load}
        />
      </SubjectBars>
      {upstream ? (
        <Answer query={sources} suggest={suggest}>
          {(lineage) => <UpstreamView lineage={lineage} column={column} indirect={indirect} />}
        </Answer>
      ) : (
        <Answer query={impact} suggest={suggest}>
          {(assessment) => <ImpactView impact={assessment} />}
        </Answer>
      )}
    </>
  );
}
