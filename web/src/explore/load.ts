import { answer, api } from "../api/client";
import type { View } from "../api/types";
import { type Graph, linkOf } from "../graph/model";
import { type Trail, trailOf } from "../graph/trail";
import type { Scope } from "./view";

export interface Loaded extends Omit<View, "tables" | "edges" | "trail"> {
  graph: Graph;
  scope: Scope;
  trail?: Trail;
}

export async function loadGraph(scope: Scope, signal: AbortSignal): Promise<Loaded> {
  const { grown: grow, pathOnly: only, column: asked, jobs: routines, ...rest } = scope;
  const query = { ...rest, grow, only, routines, column: asked?.column, of: asked?.table };
  const { tables, edges, trail, ...view } = await answer(api.GET("/api/v1/view", { params: { query }, signal }));
  return {
    ...view,
    graph: { tables, links: edges.map(linkOf), routines: view.routines },
    trail: trail && trailOf(trail),
    scope: { ...scope, table: view.table, pathOnly: only && trail !== undefined },
  };
}
