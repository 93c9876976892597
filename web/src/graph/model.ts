import type { Column, ColumnEdge, Edge, Table, ViewLink } from "../api/types";
import type { Part, Routine, TagMark } from "./types";
import { groupBy, keyOf, uniqueBy } from "../lib/collections";
import { pathOf } from "../lib/names";

export type Direction = "upstream" | "downstream";
export const directions = ["upstream", "downstream"] as const;

export interface Graph {
  tables: GraphTable[];
  links: Link[];
  /** The jobs among them that are routines, and those that call these. */
  routines?: Routine[];
}

/** What became of something between two dates; "changed" if only some of it was added or removed. */
export type Change = "added" | "removed" | "changed";

export interface GraphColumn extends Column {
  /** Of a column that no edge computes. */
  formula?: string;
}

export interface GraphTable extends Table {
  /** How many of its direct neighbours are not in the graph. */
  unseen?: Partial<Record<Direction, number>>;
  columns?: GraphColumn[];
  gaps?: number;
  owners?: string[];
  /** The columns and fields that the chosen tag reaches. */
  tagged?: TagMark[];
  change?: Change;
  /** It is no dataset, but lies inside a job. */
  part?: Pick<Part, "kind" | "line">;
  /** It is drawn only because a followed column leads to it. */
  visiting?: boolean;
}

export interface Hop {
  from: string;
  to: string;
}

export interface LinkColumn extends ColumnEdge {
  /** Its own, where the link has several. */
  jobs?: string[];
}

export interface Link extends Hop {
  columns: LinkColumn[];
  jobs: string[];
  change?: Change;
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

/** The name of the row at one end of a column edge: a column, or a field such as addr.zip. */
export function rowAt(edge: ColumnEdge, end: "from" | "to"): string {
  return pathOf(edge[end], edge[`${end}Field`]);
}

/** The column edges of a link that have curves, or that its bundle stands for. */
export function drawnEdges(link: Link, { columns, indirect }: { columns: boolean; indirect: boolean }) {
  return columns ? link.columns.filter((edge) => indirect || isValue(edge)) : [];
}

export function holdsTag(table: GraphTable | undefined): boolean {
  return table?.tagged?.some(({ arrives }) => arrives !== "masked") ?? false;
}

/** How the chosen tag reaches a column or a field, if it does. */
export function arrivalAt({ tagged }: Pick<GraphTable, "tagged">, row: string): TagMark["arrives"] | undefined {
  return tagged?.find(({ column, field }) => pathOf(column, field) === row)?.arrives;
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
