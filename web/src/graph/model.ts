import type { ColumnEdge, Edge, Table, ViewLink } from "../api/types";
import { groupBy, keyOf, uniqueBy } from "../lib/collections";

export type Direction = "upstream" | "downstream";
export const directions = ["upstream", "downstream"] as const;

export interface Graph {
  tables: GraphTable[];
  links: Link[];
}

export interface GraphTable extends Table {
  /** How many of its direct neighbours are not in the graph. */
  unseen?: Partial<Record<Direction, number>>;
  gaps?: number;
  /** It is drawn only because a followed column leads to it. */
  visiting?: boolean;
}

export interface Hop {
  from: string;
  to: string;
}

export interface Link extends Hop {
  /** Each has its own jobs, where the link has several. */
  columns: (ColumnEdge & { jobs?: string[] })[];
  jobs: string[];
  /** The stored edges that it stands for, when it bridges hidden tables. */
  hops?: Hop[];
}

export interface ColumnRef {
  table: string;
  column: string;
  field?: string;
}

/** An edge between two tables or, with `fromColumn`, one strand of it. */
export interface EdgeRef extends Hop {
  fromColumn?: string;
  toColumn?: string;
}

export type Selection = { table: string } | { job: string } | { edge: EdgeRef };

/** Stands at both ends of a column edge where a table of unknown shape is copied whole. */
export const allColumns = "*";

const valueKinds = new Set(["identity", "transformation", "aggregation", "conditional"]);

export function isValue(edge: ColumnEdge): boolean {
  return valueKinds.has(edge.kind);
}

/** A table that is written from itself copies most of its columns onto themselves, which says little about any one. */
export function isCarriedOver(link: Hop, edge: ColumnEdge): boolean {
  return link.from === link.to && edge.from === edge.to && edge.kind === "identity";
}

/** The column edges of a link that have curves. */
export function drawnEdges(link: Link, { columns, indirect }: { columns: boolean; indirect: boolean }) {
  return columns ? link.columns.filter((edge) => indirect || isValue(edge)) : [];
}

export function hopKey(hop: Hop): string {
  return keyOf(hop.from, hop.to);
}

/** Whether a column edge is among those that an EdgeRef picks from its link. */
export function isPicked(edge: Pick<ColumnEdge, "from" | "to">, { fromColumn, toColumn }: Partial<EdgeRef>): boolean {
  return !fromColumn || (edge.from === fromColumn && (edge.to ?? "") === (toColumn ?? ""));
}

export function linkOf({ columns = [], columnJobs, jobs = [], ...link }: ViewLink): Link {
  return {
    ...link,
    jobs,
    columns: columnJobs ? columns.map((edge, i) => ({ ...edge, jobs: columnJobs[i] })) : columns,
  };
}

/** Sums the edges of a script's statements into one link for each pair of tables. */
export function mergeLinks(edges: Edge[]): Link[] {
  return [...groupBy(edges, hopKey).values()].map((same) => ({
    from: same[0]!.from,
    to: same[0]!.to,
    columns: uniqueBy(
      same.flatMap((edge) => edge.columns ?? []),
      (edge) => keyOf(edge.from, edge.fromField, edge.to, edge.toField, edge.kind, edge.expression),
    ),
    jobs: [],
  }));
}
