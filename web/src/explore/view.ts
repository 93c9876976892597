import { countOf, navigate, oneOf, type Params, update, urlWith } from "../app/router";
import type { Actions } from "../diagram/context";
import { type ColumnRef, type Direction, directions, type Selection } from "../graph/model";

/** Which tables are drawn. It all stands in the URL. */
export interface Scope {
  table: string;
  direction: Direction | "both";
  /** 0 for all. */
  depth: number;
  /** Tables on each side. */
  limit: number;
  /** Each is "u:" or "d:" and a table. */
  grown: string[];
  hide: string;
  column?: ColumnRef;
  /** Nothing but the path of the column is drawn. */
  pathOnly: boolean;
  indirect: boolean;
  jobs: boolean;
  /** The date to answer as of, and the one since which changes are marked. */
  asOf?: string;
  since?: string;
  /** Its holders are lit. */
  tag?: string;
  /** Undefined until the user chooses: then the size of the graph decides. */
  detail?: "tables" | "columns";
}

// Whoever asks for more than the first two steps expects more tables.
const firstLimit = { near: 25, deep: 100 };
export const lastLimit = 400;

export function readScope(params: URLSearchParams): Scope {
  const table = params.get("table") ?? "";
  const detail = oneOf(params.get("detail"), ["tables", "columns"] as const);
  const depth = countOf(params.get("depth")) ?? 2;
  const limit = countOf(params.get("limit")) || (depth === 1 || depth === 2 ? firstLimit.near : firstLimit.deep);
  return {
    table,
    direction: oneOf(params.get("direction"), directions) ?? "both",
    depth,
    limit: Math.min(limit, lastLimit),
    grown: params.getAll("grow"),
    hide: params.get("hide") ?? "",
    column: readColumn(params),
    pathOnly: params.has("only"),
    indirect: params.has("indirect"),
    jobs: params.has("jobs"),
    asOf: params.get("asOf") ?? undefined,
    since: params.get("since") ?? undefined,
    tag: params.get("tag") ?? undefined,
    detail,
  };
}

export function readColumn(params: URLSearchParams): ColumnRef | undefined {
  const [table, column] = [params.get("of") ?? params.get("table"), params.get("column")];
  return table && column ? { table, column } : undefined;
}

export function readSelection(params: URLSearchParams): Selection | undefined {
  const [table, job] = [params.get("show"), params.get("job")];
  const [from, to, fromColumn, toColumn] = params.getAll("edge");
  if (from && to) return { edge: { from, to, fromColumn, toColumn } };
  return table ? { table } : job ? { job } : undefined;
}

export function selectionParams(selection?: Selection): Params {
  const { table, job, edge } = { table: undefined, job: undefined, edge: undefined, ...selection };
  const ends = edge && [edge.from, edge.to, edge.fromColumn, edge.toColumn].filter((end) => end !== undefined);
  return { show: table, job, edge: ends };
}

/** Selecting and following, for a diagram whose state is in the URL. */
export const urlActions: Actions = {
  select: (selection) => update(selectionParams(selection)),
  follow(column) {
    const params = new URLSearchParams(location.search);
    const focus = params.get("table");
    // Columns stay on show when their path is put out.
    if (column) update({ column: column.column, of: column.table !== focus && column.table, detail: "columns" });
    else if (params.has("column")) update({ column: undefined, of: undefined, only: undefined, detail: "columns" });
  },
};

export function grow(table: string, direction: Direction) {
  update({ grow: [...new URLSearchParams(location.search).getAll("grow"), `${direction[0]}:${table}`] });
}

/** Moves to another table. Depth, Hide and the other settings stay, but not what belonged to the last table. */
export function centre(table: string) {
  const { pathname, search } = location;
  const settings = pathname === "/graph" ? search : "";
  const own = ["grow", "column", "of", "only", "show", "job", "edge", "open", "shut", "rows", "find"].map((name) => [
    name,
    undefined,
  ]);
  navigate(urlWith(`/graph${settings}`, { table, ...Object.fromEntries(own) }));
}
