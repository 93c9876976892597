import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import type { ColumnEdge } from "../api/types";
import { keyOf } from "../lib/collections";
import { pathOf } from "../lib/names";
import { type ColumnRef, type Graph, type Hop, rowAt } from "./model";
import type { ServedTrail } from "./types";

/** Everything drawn that feeds one column, and that it feeds, as the server has found it. */
export interface Trail {
  start: ColumnRef;
  /** The columns and fields reached in each table. */
  columns: Map<string, Set<string>>;
  /** The edges followed, by `strandKey`. */
  strands: Set<string>;
}

/** With no column edge, the key of a link that has none, such as that of a count(*). */
export function strandKey(link: Hop, edge?: ColumnEdge): string {
  return keyOf(link.from, link.to, ...(edge ? [rowAt(edge, "from"), rowAt(edge, "to"), edge.kind] : []));
}

export function trailOf({ start, spots, edges }: ServedTrail): Trail {
  const columns = new Map<string, Set<string>>();
  for (const { table, column, field } of spots) {
    columns.set(table, (columns.get(table) ?? new Set<string>()).add(column).add(pathOf(column, field)));
  }
  const strands = edges.flatMap((link) => (link.columns ?? [undefined]).map((edge) => strandKey(link, edge)));
  return { start, columns, strands: new Set(strands) };
}

// Numbers graphs, since to hash one for the cache at each render would take longer than to draw it.
const numbers = new WeakMap<Graph, number>();
let lastNumber = 0;

function numberOf(graph: Graph): number {
  if (!numbers.has(graph)) numbers.set(graph, ++lastNumber);
  return numbers.get(graph)!;
}

/** Asks for the trail of a column, or of a field such as addr.zip, in a graph that the server has not lit itself. */
export function useTrail(graph: Graph | undefined, row: ColumnRef | undefined, indirect: boolean) {
  return useQuery({
    queryKey: ["trail", graph && numberOf(graph), row, indirect],
    queryFn: async ({ signal }) => {
      const { tables, links } = graph!;
      const parts = tables.filter((table) => table.part);
      const body = {
        start: startOf(graph!, row!),
        indirect,
        edges: links.map(({ from, to, columns }) => ({ from, to, columns: columns.map(plainly) })),
        listed: Object.fromEntries(parts.map(({ name, columns = [] }) => [name, columns.map((each) => each.name)])),
      };
      return trailOf(await answer(api.POST("/api/v1/trail", { body, signal })));
    },
    enabled: graph !== undefined && row !== undefined,
    // The last trail stays lit until the next one is known, unless there is to be none.
    placeholderData: (last, query) => (graph && row && query?.queryKey[1] === numberOf(graph) ? last : undefined),
    structuralSharing: false,
    gcTime: 0,
  });
}

function plainly({ from, fromField, to, toField, kind, keepsFields }: ColumnEdge): ColumnEdge {
  return { from, fromField, to, toField, kind, keepsFields };
}

/** Tells the column and the field in the name of a row apart. */
function startOf({ links }: Graph, { table, column }: ColumnRef): ColumnRef {
  for (const end of ["from", "to"] as const) {
    const edges = links.filter((link) => link[end] === table).flatMap((link) => link.columns);
    const edge = edges.find((each) => rowAt(each, end) === column);
    if (edge) return { table, column: edge[end] ?? "", field: edge[`${end}Field`] };
  }
  return { table, column };
}
