import { useMemo, useState } from "react";
import type { ColumnEdge, EdgeStep } from "../api/types";
import { urls } from "../app/urls";
import { type EdgeRef, isPicked, isValue } from "../graph/model";
import { useText } from "../i18n";
import { pathOf, splitName } from "../lib/names";
import { spanRanges, wordRanges } from "../lib/text";
import { Paged } from "../ui/Paged";
import { SqlView } from "../ui/SqlView";
import { Passages } from "./Passages";
import { Section } from "./Section";
import { StepPlace } from "./StepPlace";

interface Props {
  step: EdgeStep;
  edge: EdgeRef;
  onPick?: (edge: EdgeRef) => void;
}

/** One step behind an edge: where it stands, its SQL with the cause marked, and its column edges. */
export function StepEvidence({ step, edge: { from, to, fromColumn, toColumn }, onPick }: Props) {
  const text = useText();
  const [, source] = splitName(from);
  const marks = useMemo(() => {
    const picked = step.columns.filter((each) => isPicked(each, { fromColumn, toColumn }));
    const spans = spanRanges(step.sql, fromColumn || !picked.some(isValue) ? picked : picked.filter(isValue));
    // A command such as sqoop's has no expressions, but names what it copies.
    return [spans, wordRanges(step.sql, fromColumn), wordRanges(step.sql, source)].find(({ length }) => length > 0);
  }, [step, source, fromColumn, toColumn]);
  // The edge that the panel was opened for must not be lost far down a long list.
  const [first] = useState({ fromColumn, toColumn });
  const columns = useMemo(() => {
    const rank = (each: ColumnEdge) => Number(isPicked(each, first));
    return step.columns.length > 8 ? step.columns.toSorted((a, b) => rank(b) - rank(a)) : step.columns;
  }, [step, first]);

  return (
    <article className="evidence">
      <div className="stack">
        <StepPlace {...step} inside={urls.inside(step.job, step.step)} />
        <SqlView {...step} marks={marks} />
        <Passages passages={step.through} mark={fromColumn ?? source} open />
      </div>
      <Section title={text.evidence.columnEdges} count={step.columns.length}>
        <Paged items={columns} size={30}>
          {(part) => (
            <div className="picks">
              {part.map((column, i) => {
                const picked = Boolean(fromColumn) && isPicked(column, { fromColumn, toColumn });
                const next = picked ? { from, to } : { from, to, fromColumn: column.from, toColumn: column.to };
                return (
                  <button key={i} aria-pressed={picked} disabled={!onPick} onClick={() => onPick?.(next)}>
                    <span className="mono">
                      {pathOf(column.from, column.fromField)} <span className="muted">→</span>{" "}
                      {pathOf(column.to, column.toField) || <i>{text.evidence.rows}</i>}
                    </span>
                    <span className="tag push">{text.edgeKinds[column.kind]}</span>
                    {picked && column.expression && <code className="expression">{column.expression}</code>}
                  </button>
                );
              })}
            </div>
          )}
        </Paged>
      </Section>
    </article>
  );
}
