import { Download, Funnel } from "lucide-react";
import { useMutation } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { useImpact, useTable, useUpstream } from "../api/queries";
import { oneOf, update, useParams } from "../app/router";
import { urls } from "../app/urls";
import { useTitle } from "../app/useTitle";
import { directions } from "../graph/model";
import { useText } from "../i18n";
import { download } from "../lib/download";
import { pathOf } from "../lib/names";
import { Filter, Segmented, Select, Toggle } from "../ui/Controls";
import { Answer } from "../ui/States";
import { ImpactView } from "./ImpactView";
import { TableBar } from "./TableBar";
import { UpstreamView } from "./UpstreamView";

export function ImpactPage() {
  const text = useText();
  const params = useParams();
  const table = params.get("table") ?? "";
  const column = params.get("column") || undefined;
  const direction = oneOf(params.get("direction"), directions) ?? "downstream";
  const upstream = direction === "upstream";
  const indirect = params.get("indirect") === "1";
  const request = { table, column, limit: params.has("all") ? 0 : 10_000 };
  useTitle(`${text.nav.impact}: ${table}`);

  const detail = useTable(table).data;
  const impact = useImpact(request, !upstream);
  const sources = useUpstream({ ...request, indirect, jobs: true, gaps: true }, upstream);
  const columns = new Set([...(detail?.columns?.map(({ name }) => name) ?? []), ...(column ? [column] : [])]);
  const suggest = (name: string) => urls.impact(detail ? { table, column: name } : { table: name });

  const sheet = useMutation({
    meta: { failure: "download" },
    async mutationFn() {
      const query = { table, column, limit: 0, format: "csv" } as const;
      const csv = await (upstream
        ? answer(api.GET("/api/v1/upstream", { params: { query: { ...query, indirect } }, parseAs: "text" }))
        : answer(api.GET("/api/v1/impact", { params: { query }, parseAs: "text" })));
      // Excel takes the text for UTF-8 only after a byte order mark.
      download(`${pathOf(table, column)}-${upstream ? "upstream" : "impact"}.csv`, `\ufeff${csv}`);
    },
  });

  return (
    <>
      <TableBar
        table={detail?.name ?? table}
        column={column ? { table, column } : undefined}
        kind={detail?.kind}
        comment={detail?.comment}
      />
      <div className="bar">
        <Segmented
          label={text.toolbar.direction}
          value={direction}
          options={directions.map((each) => [each, text.directions[each]])}
          onChange={(value) => update({ direction: value })}
        />
        <Select
          label={text.kinds.column}
          value={column ?? ""}
          options={[["", text.impact.wholeTable], ...[...columns].map((name) => [name, name] as const)]}
          onChange={(value) => update({ column: value || undefined })}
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
        <div className="row push">
          <Filter
            label={text.states.filter}
            value={params.get("filter") ?? ""}
            onChange={(value) => update({ filter: value || undefined }, { replace: true })}
          />
          <button className="button" title={text.impact.csv} disabled={sheet.isPending} onClick={() => sheet.mutate()}>
            <Download size={14} />
            CSV
          </button>
        </div>
      </div>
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
