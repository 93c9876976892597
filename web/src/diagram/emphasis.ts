import { type EdgeRef, hopKey, isPicked, type Selection } from "../graph/model";
import { strandKey, type Trail } from "../graph/trail";
import type { Strand, Wire } from "./wires";

export function isOnTrail({ link }: Wire, { edges }: Strand, trail: Trail | undefined): boolean {
  return (edges.length > 0 ? edges : [undefined]).some((edge) => trail?.strands.has(strandKey(link, edge)));
}

export function isSelected({ link }: Wire, { edges }: Strand, selection: Selection | undefined): boolean {
  if (!selection || !("edge" in selection) || hopKey(selection.edge) !== hopKey(link)) return false;
  return edges.length === 0 || edges.some((edge) => isPicked(edge, selection.edge));
}

/** What a click on a strand selects: its pair of columns if it draws just one, else the whole link. */
export function edgeOf({ link: { from, to } }: Wire, strand?: Strand): EdgeRef {
  const [first] = strand?.edges ?? [];
  const columns = { fromColumn: first?.from, toColumn: first?.to };
  return strand?.edges.every((edge) => isPicked(edge, columns)) ? { from, to, ...columns } : { from, to };
}

/** Joins strands into the three paths that draw them: a browser paints one long path faster than many short ones. */
export function joinStrands(strands: Strand[]) {
  const paths = (indirect: boolean) =>
    strands.map((strand) => (strand.indirect === indirect ? strand.path : "")).join("");
  return { solid: paths(false), dashed: paths(true), marks: strands.map((strand) => strand.marks).join("") };
}
