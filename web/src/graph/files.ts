import type { Display } from "../diagram/sketch";
import { toCsv } from "../lib/download";
import { pathOf } from "../lib/names";
import { drawnEdges, type Graph } from "./model";

/** What is drawn, without what only the drawing needs. */
export function graphJson({ tables, links }: Graph, display: Display, caveats: string[]): string {
  const plain = tables.map((table) => ({ ...table, unseen: undefined, visiting: undefined }));
  const edges = links.map((link) => ({ ...link, columns: drawnEdges(link, display) }));
  return JSON.stringify({ tables: plain, edges, caveats: caveats.length > 0 ? caveats : undefined }, null, 2);
}

/** One row for each column edge that is drawn, and one for each table edge that has none. */
export function graphCsv({ links }: Graph, display: Display): string {
  return toCsv([
    ["source_table", "source_column", "sink_table", "sink_column", "kind", "expression", "jobs"],
    ...links.flatMap((link) => {
      const drawn = drawnEdges(link, display);
      return (drawn.length > 0 ? drawn : [undefined]).map((edge) => [
        link.from,
        pathOf(edge?.from, edge?.fromField),
        link.to,
        pathOf(edge?.to, edge?.toField),
        edge?.kind,
        edge?.expression,
        (edge?.jobs ?? link.jobs).join(" "),
      ]);
    }),
  ]);
}
