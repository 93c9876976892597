import { update, useParams } from "../app/router";
import { readColumn, readSelection, selectionParams } from "../explore/view";
import type { Pointed } from "../graph/inside";
import type { Graph } from "../graph/model";
import { useTrail } from "../graph/trail";
import { useStable } from "../lib/useStable";

/** Beside SQL, one column is followed or one thing selected, never both. It stands in the URL. */
export function point({ column, selection }: Pointed) {
  update({ column: column?.column, of: column?.table, ...selectionParams(selection) }, { replace: true });
}

export function usePointed(graph: Graph | undefined) {
  const params = useParams();
  const [column, selection] = [readColumn(params), useStable(readSelection(params))];
  const drawn = graph?.tables.some(({ name }) => name === column?.table) ? column : undefined;
  const { data: trail, isFetching, error } = useTrail(graph, drawn, params.has("indirect"));
  return { selection, trail, isFetching, error };
}
