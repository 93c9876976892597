import type { Gap, Parsed } from "../api/types";
import { type ColumnRef, type EdgeRef, type Graph, isPicked, mergeLinks, type Selection } from "../graph/model";
import { strandKey, type Trail } from "../graph/trail";
import { byteIndexer, type Range } from "../lib/text";

/** A column edge, or a table edge, and the place in the script that causes it. */
interface Cause {
  edge: EdgeRef;
  /** The edge's `strandKey`. */
  strand: string;
  range: Range;
  /** The range is the expression, rather than the whole statement. */
  exact: boolean;
}

/** A script, its lineage, and what joins the two. */
export interface Analysis {
  script: string;
  dialect: string;
  graph: Graph;
  gaps: Gap[];
  statements: number;
  causes: Cause[];
}

export function analyse(script: string, { statements, tables = [], gaps, dialect }: Parsed): Analysis {
  // The statements' own edges keep temporary tables, which whoever reads the script expects to see.
  const links = mergeLinks(statements.flatMap((statement) => statement.edges));
  const known = new Map(tables.map((table) => [table.name, table]));
  const names = new Set(
    statements.flatMap(({ edges, writes }) => [...edges.flatMap(({ from, to }) => [from, to]), ...writes]),
  );
  const graph = { tables: [...names].map((name) => known.get(name) ?? { name, kind: "table" as const }), links };

  const indexOf = byteIndexer(script);
  const causes = statements.flatMap(({ sql = "", offset = 0, edges }, i) => {
    const start = indexOf(offset);
    // Where variables were filled in, spans no longer fit the script.
    const verbatim = script.startsWith(sql, start);
    const next = statements.slice(i + 1).find((later) => (later.offset ?? 0) > offset)?.offset;
    const whole: Range = [start, verbatim ? start + sql.length : next === undefined ? script.length : indexOf(next)];
    const indexInSql = byteIndexer(sql);
    return edges.flatMap(({ from, to, columns = [] }): Cause[] => [
      { edge: { from, to }, strand: strandKey({ from, to }), range: whole, exact: false },
      ...columns.map((column) => {
        const { from: fromColumn, to: toColumn, span: [first = 0, last = 0] = [] } = column;
        const exact = verbatim && last > first;
        const range: Range = exact ? [start + indexInSql(first), start + indexInSql(last)] : whole;
        return { edge: { from, to, fromColumn, toColumn }, strand: strandKey({ from, to }, column), range, exact };
      }),
    ]);
  });
  return { script, dialect, graph, gaps, statements: statements.length, causes };
}

export interface Pointed {
  column?: ColumnRef;
  selection?: Selection;
}

/** What the script does at the cursor: the column of the smallest expression there, else the statement's target. */
export function pointedAt({ causes }: Analysis, cursor: number): Pointed {
  const size = ({ range }: Cause) => range[1] - range[0];
  const around = causes.filter(({ range }) => range[0] <= cursor && cursor <= range[1]);
  const edge = around.filter((cause) => cause.exact).sort((a, b) => size(a) - size(b))[0]?.edge;
  if (edge?.toColumn) return { column: { table: edge.to, column: edge.toColumn } };
  if (edge) return { selection: { edge } };
  return around[0] ? { selection: { table: around[0].edge.to } } : {};
}

/** The places in the script behind a selection, or else behind a column's path. */
export function rangesOf({ causes }: Analysis, selection: Selection | undefined, trail: Trail | undefined): Range[] {
  const picked = causes.filter(({ edge, strand }) => {
    const column = { from: edge.fromColumn ?? "", to: edge.toColumn };
    if (!selection) return trail?.strands.has(strand);
    if ("table" in selection) return !edge.fromColumn && (edge.from === selection.table || edge.to === selection.table);
    return (
      "edge" in selection &&
      edge.from === selection.edge.from &&
      edge.to === selection.edge.to &&
      isPicked(column, selection.edge)
    );
  });
  const exact = picked.filter((cause) => cause.exact);
  return (selection && exact.length > 0 ? exact : picked).map((cause) => cause.range);
}
