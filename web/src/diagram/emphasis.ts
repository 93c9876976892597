import { type EdgeRef, hopKey, isPicked, rowAt, type Selection } from "../graph/model";
import { strandKey, type Trail } from "../graph/trail";
import { groupBy } from "../lib/collections";
import type { Spot } from "./geometry";
import type { Strand, Wire } from "./wires";

export function litStrands(wire: Wire, trail: Trail | undefined): Strand[] {
  const { link } = wire;
  if (!trail?.columns.has(link.from) || !trail.columns.has(link.to)) return [];
  return wire.strands.filter(({ edges }) =>
    (edges.length > 0 ? edges : [undefined]).some((edge) => trail.strands.has(strandKey(link, edge))),
  );
}

export function selectedStrands(wire: Wire, selection: Selection | undefined): Strand[] {
  if (!selection || !("edge" in selection) || hopKey(selection.edge) !== hopKey(wire.link)) return [];
  if (!selection.edge.fromColumn) return wire.resting;
  return wire.strands.filter(({ edges }) => edges.length === 0 || edges.some((edge) => isPicked(edge, selection.edge)));
}

/** The curves that end at a card, or at one of its rows. */
export function strandsAt(wire: Wire, { card, column }: Spot): Strand[] {
  const ends = (["from", "to"] as const).filter((end) => wire[end] === card);
  if (ends.length === 0) return [];
  if (column === undefined) return wire.resting;
  return wire.strands.filter(({ edges }) =>
    edges.some((edge) => ends.some((end) => edge[end] === column || rowAt(edge, end) === column)),
  );
}

/** What a click on a strand selects: its pair of columns if it draws just one, else the whole link. */
export function edgeOf({ link: { from, to } }: Wire, strand?: Strand): EdgeRef {
  const [first] = strand?.edges ?? [];
  const columns = { fromColumn: first?.from, toColumn: first?.to };
  return strand?.edges.every((edge) => isPicked(edge, columns)) ? { from, to, ...columns } : { from, to };
}

export const signs = { added: "+", removed: "−", changed: "±" };

/** Joins the strands that look alike: a browser paints one long path faster than many short ones. */
export function joinStrands(strands: Strand[]) {
  return [...groupBy(strands, ({ line, swell, change }) => `${line} ${swell} ${change}`)].map(([key, alike]) => ({
    ...alike[0]!,
    key,
    path: alike.map(({ path }) => path).join(""),
    marks: alike.map(({ marks }) => marks).join(""),
    signsAt: alike[0]!.change ? alike.map(({ sign }) => sign) : [],
  }));
}
