import type { Display } from "../diagram/display";
import { type Cell, toCsv } from "../lib/download";
import {
  arrivalAt,
  holdsTag,
  drawnEdges,
  type Graph,
  type GraphTable,
  type Link,
  type LinkColumn,
  rowAt,
} from "./model";
import { strandKey, type Trail } from "./trail";

/** A drawing, with what its notices say. */
export interface Drawing {
  graph: Graph;
  display: Display;
  trail?: Trail;
  caveats: string[];
}

/** What is drawn, without what only the drawing needs. */
export function graphJson({ graph: { tables, links, routines }, display, trail, caveats }: Drawing): string {
  const edges = links.map((link) => ({
    ...link,
    columns: drawnEdges(link, display).map((edge) => ({
      ...edge,
      followed: trail?.strands.has(strandKey(link, edge)),
    })),
  }));
  const plain = tables.map((table) => ({ ...table, unseen: undefined, visiting: undefined }));
  return JSON.stringify({ tables: plain, edges, routines, caveats: caveats.length > 0 ? caveats : undefined }, null, 2);
}

const always = ["source_table", "source_column", "sink_table", "sink_column", "kind", "expression", "jobs"];

/**
 * One row for each column edge that is drawn, for each table edge that has none, for each table that has no edge, for
 * each call and for each notice. Beyond those that are always there, a heading stands only if some row fills it.
 */
export function graphCsv({ graph, display, trail, caveats }: Drawing): string {
  const tables = new Map(graph.tables.map((table) => [table.name, table]));
  const linked = new Set(graph.links.flatMap(({ from, to }) => [from, to]));
  const rowOf = (link: Link, edge?: LinkColumn) => ({
    ...endOf("source", tables.get(link.from), edge && rowAt(edge, "from")),
    ...endOf("sink", tables.get(link.to), edge && rowAt(edge, "to")),
    kind: edge?.kind,
    expression: edge?.expression,
    jobs: (edge?.jobs ?? link.jobs).join(" "),
    change: edge && link.change === "changed" ? edge.change : link.change,
    followed: trail?.strands.has(strandKey(link, edge)) ? "yes" : undefined,
    through: link.hops
      ?.map((hop) => hop.to)
      .filter((table) => table !== link.to)
      .join(" "),
  });
  const rows: Record<string, Cell>[] = [
    ...graph.links.flatMap((link) => {
      const drawn = drawnEdges(link, display);
      return drawn.length > 0 ? drawn.map((edge) => rowOf(link, edge)) : [rowOf(link)];
    }),
    ...graph.tables.filter(({ name }) => !linked.has(name)).map((table) => endOf("source", table)),
    ...(graph.routines ?? []).flatMap(({ name, callers }) =>
      callers.map((caller) => ({ kind: "call", expression: name, jobs: caller })),
    ),
    ...caveats.map((note) => ({ note })),
  ];
  const headings = [...new Set([...always, ...rows.flatMap(Object.keys)])].filter(
    (heading) => always.includes(heading) || rows.some((row) => row[heading]),
  );
  return toCsv([headings, ...rows.map((row) => headings.map((heading) => row[heading]))]);
}

function endOf(end: string, table: GraphTable | undefined, column?: string): Record<string, Cell> {
  const tagged = column === undefined ? holdsTag(table) && "yes" : table && arrivalAt(table, column);
  return {
    [`${end}_table`]: table?.name,
    [`${end}_column`]: column,
    [`${end}_part`]: table?.part?.kind,
    [`${end}_owners`]: table?.owners?.join(" "),
    [`${end}_tagged`]: tagged || undefined,
    [`${end}_change`]: table?.change,
  };
}
