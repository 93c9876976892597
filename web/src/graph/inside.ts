import { byteIndexer, type Range } from "../lib/text";
import { type ColumnRef, type EdgeRef, type Graph, isPicked, mergeLinks, rowAt, type Selection } from "./model";
import { strandKey, type Trail } from "./trail";
import type { InsideStatement, InsideView } from "./types";

export function graphOf({ tables, parts, statements }: InsideView): Graph {
  const cards = parts.map(({ name, columns, kind, line }) => ({ name, columns, part: { kind, line } }));
  return {
    tables: [...tables, ...cards.map((card) => ({ ...card, kind: "table" as const }))],
    links: mergeLinks(statements.flatMap((statement) => statement.edges)),
  };
}

/** A column edge, or a table edge, and the place in some text that causes it. */
export interface Cause {
  edge: EdgeRef;
  /** The row that it fills. */
  row?: string;
  /** The edge's `strandKey`. */
  strand: string;
  range: Range;
  /** The range is the expression, rather than the whole statement. */
  exact: boolean;
}

/** The causes in a statement that stands at a place in a text. Unless it stands there verbatim, none is exact. */
export function causesOf({ sql, edges }: InsideStatement, whole: Range, verbatim: boolean): Cause[] {
  const indexOf = byteIndexer(sql);
  return edges.flatMap(({ from, to, columns = [] }): Cause[] => [
    { edge: { from, to }, strand: strandKey({ from, to }), range: whole, exact: false },
    ...columns.map((column) => {
      const [first = 0, last = 0] = column.span ?? [];
      const exact = verbatim && last > first;
      return {
        edge: { from, to, fromColumn: column.from, toColumn: column.to },
        row: rowAt(column, "to"),
        strand: strandKey({ from, to }, column),
        range: exact ? ([whole[0] + indexOf(first), whole[0] + indexOf(last)] as const) : whole,
        exact,
      };
    }),
  ]);
}

export interface Pointed {
  column?: ColumnRef;
  selection?: Selection;
}

/** What the text does at the cursor: the column of the smallest expression there, else the statement's target. */
export function pointedAt(causes: Cause[], cursor: number): Pointed {
  const size = ({ range }: Cause) => range[1] - range[0];
  const around = causes.filter(({ range }) => range[0] <= cursor && cursor <= range[1]);
  const [cause] = around.filter(({ exact }) => exact).sort((a, b) => size(a) - size(b));
  if (cause?.row) return { column: { table: cause.edge.to, column: cause.row } };
  if (cause) return { selection: { edge: cause.edge } };
  const written = around.find(({ edge }) => !around.some((other) => other.edge.from === edge.to)) ?? around[0];
  return written ? { selection: { table: written.edge.to } } : {};
}

/** The places in the text behind a selection, or else behind a column's path. */
export function rangesOf(causes: Cause[], selection: Selection | undefined, trail: Trail | undefined): Range[] {
  const picked = causes.filter(({ edge, strand }) => {
    if (!selection) return trail?.strands.has(strand);
    if ("table" in selection) return edge.to === selection.table || edge.from === selection.table;
    if (!("edge" in selection) || edge.from !== selection.edge.from || edge.to !== selection.edge.to) return false;
    return isPicked({ from: edge.fromColumn ?? "", to: edge.toColumn }, selection.edge);
  });
  const filling = picked.filter(({ edge }) => selection && "table" in selection && edge.to === selection.table);
  const shown = filling.length > 0 ? filling : picked;
  const exact = shown.filter((cause) => cause.exact);
  return (exact.length > 0 ? exact : shown).map((cause) => cause.range);
}
