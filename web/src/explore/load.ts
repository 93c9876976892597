import { answer, api } from "../api/client";
import type { View } from "../api/types";
import { type ColumnRef, type Graph, linkOf } from "../graph/model";
import { follow, narrow } from "../graph/trail";
import type { Scope } from "./view";

export interface Loaded extends Omit<View, "tables" | "edges"> {
  graph: Graph;
  scope: Scope;
  /** The followed column, as the store spells it. */
  column?: ColumnRef;
}

export async function loadGraph(scope: Scope, signal: AbortSignal): Promise<Loaded> {
  const { table, direction, depth, limit, grown: grow, hide, pathOnly: only, indirect, detail } = scope;
  const [column, of] = [scope.column?.column, scope.column?.table];
  const query = { table, direction, depth, limit, grow, hide, column, of, only, indirect, detail };
  const { tables, edges, ...view } = await answer(api.GET("/api/v1/view", { params: { query }, signal }));

  const whole = { tables, links: edges.map(linkOf) };
  const start = view.followed && {
    table: view.followed.table,
    column: view.followed.column,
    field: view.followed.field,
  };
  const pathOnly = only && start !== undefined;
  const graph = pathOnly ? narrow(whole, follow(whole.links, start, indirect)) : whole;
  return { ...view, graph, column: start, scope: { ...scope, table: view.table, pathOnly } };
}
