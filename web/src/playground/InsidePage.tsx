import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { useMemo } from "react";
import { answer, api } from "../api/client";
import { Link } from "../app/Link";
import { countOf, update, useParams } from "../app/router";
import { urls } from "../app/urls";
import { useTitle } from "../app/useTitle";
import { causesOf, graphOf, rangesOf } from "../graph/inside";
import type { InsideStatement } from "../graph/types";
import { useText } from "../i18n";
import { shortJobName } from "../lib/names";
import { Select } from "../ui/Controls";
import { KindIcon } from "../ui/KindIcon";
import { Paged } from "../ui/Paged";
import { SqlView } from "../ui/SqlView";
import { Answer, Empty } from "../ui/States";
import { InsideControls } from "./InsideControls";
import { InsideDiagram } from "./InsideDiagram";
import { point, usePointed } from "./pointing";
import "./Playground.css";

/** A stored job, drawn through its CTEs, subqueries and temporary tables, beside its statements. */
export function InsidePage() {
  const text = useText().parts;
  const params = useParams();
  const asked = { id: params.get("id") ?? "", step: countOf(params.get("step")), folded: params.has("folded") };
  useTitle(asked.id);
  const query = useQuery({
    queryKey: ["inside", asked],
    queryFn: async ({ signal }) => {
      const view = await answer(api.GET("/api/v1/inside", { params: { query: asked }, signal }));
      return { ...view, graph: graphOf(view) };
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  const pointed = usePointed(query.data?.graph);
  const steps = (query.data?.steps ?? []).map(({ target, line }, i) => [`${i}`, `${target} :${line}`] as const);

  function choose(step: string) {
    update({ step: step || undefined });
    point({});
  }
  return (
    <>
      <div className="bar">
        <h1 className="inside-title">
          <Link className="name plain-link" to={urls.job(asked.id)} title={asked.id}>
            <KindIcon kind="job" />
            {shortJobName(asked.id)}
          </Link>
        </h1>
        {steps.length > 1 && (
          <Select
            label={text.step}
            value={`${asked.step ?? ""}`}
            options={[["", text.allSteps], ...steps]}
            onChange={choose}
          />
        )}
        <span className="divider" />
        <InsideControls />
      </div>
      <Answer query={query} suggest={urls.inside}>
        {({ graph, statements, closed, skipping, gaps }) =>
          statements.length === 0 ? (
            <Empty icon={Workflow} title={text.noSteps} advice={text.noStepsAdvice} />
          ) : (
            <div className="workspace playground">
              <Statements statements={statements} pointed={pointed} />
              <InsideDiagram
                {...{ graph, closed, skipping, pointed }}
                name={shortJobName(asked.id)}
                notices={
                  gaps.length > 0
                    ? [{ text: text.gaps(gaps.length), offers: [[text.seeGaps, urls.job(asked.id)]] }]
                    : []
                }
                loading={query.isPlaceholderData}
              />
            </div>
          )
        }
      </Answer>
    </>
  );
}

/** All of them, or those behind what is pointed at. */
function Statements({
  statements,
  pointed: { selection, trail },
}: {
  statements: InsideStatement[];
  pointed: ReturnType<typeof usePointed>;
}) {
  const text = useText().parts;
  const shown = useMemo(() => {
    const all = statements.map((statement, key) => {
      const marks = selection || trail ? rangesOf(causesOf(statement, [0, 0], true), selection, trail) : [];
      return { statement, key, marks };
    });
    const marked = all.filter(({ marks }) => marks.length > 0);
    return marked.length > 0 ? marked : all;
  }, [statements, selection, trail]);
  return (
    <section className="script" aria-label={text.statements}>
      <div className="stack statements">
        <Paged items={shown} size={10}>
          {(part) =>
            part.map(({ statement, key, marks }) => (
              <article key={key} className="stack">
                <p className="mono muted">
                  {[statement.file?.split("/").at(-1), statement.line].filter(Boolean).join(":")}
                </p>
                <SqlView {...statement} marks={marks} />
              </article>
            ))
          }
        </Paged>
      </div>
    </section>
  );
}
