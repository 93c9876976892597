import type { ColumnEdge } from "../api/types";
import { drawnEdges, hopKey, isCarriedOver, isValue, type Link } from "../graph/model";
import { groupBy } from "../lib/collections";
import { type Box, middleOf, type PlacedCard } from "./geometry";
import type { Connector, Display } from "./sketch";

/** One curve between two rows, or two heads. */
export interface Strand {
  /** The column edges that it draws: several where their columns are folded away, none between two heads. */
  edges: ColumnEdge[];
  indirect: boolean;
  path: string;
  /** The arrowhead, and the bead that marks hidden tables. */
  marks: string;
}

export interface Wire extends Connector {
  id: string;
  /** It closes a cycle, and so runs from right to left or back to its own card. */
  returning: boolean;
  strands: Strand[];
}

const arrow = 6;

export function wire(connector: Connector, from: PlacedCard, to: PlacedCard, lanes: Box[], display: Display): Wire {
  const { link } = connector;
  // Columns that are only carried over share one loop, at the head.
  const ports = (edge?: ColumnEdge) => {
    const own = edge && !isCarriedOver(link, edge) ? edge : undefined;
    return [middleOf(from, own?.from), middleOf(to, own?.to)] as const;
  };
  const strand = (edges: ColumnEdge[], indirect: boolean): Strand => {
    const [start, end] = ports(edges[0]);
    // An edge back runs below the row's middle, apart from the one that it answers.
    const drop = to.x < from.x ? 7 : 0;
    const curve = from === to ? loop(from, start, end) : span(from, start + drop, to, end + drop, lanes, link);
    return { edges, indirect, ...curve };
  };
  const drawn = drawnEdges(link, display);
  const bundles = groupBy(drawn, (edge) => ports(edge).join());
  const onlyIndirect = link.columns.length > 0 && !link.columns.some(isValue) && !from.job;
  const strands =
    drawn.length > 0
      ? [...bundles.values()].map((edges) => strand(edges, !edges.some(isValue)))
      : [strand([], onlyIndirect)];
  return { ...connector, id: hopKey(connector), returning: to.x <= from.x, strands };
}

function span(from: Box, start: number, to: Box, end: number, lanes: Box[], link: Link) {
  const way = to.x > from.x ? 1 : -1;
  const near = (box: Box) => (way > 0 ? box.x : box.x + box.width);
  const far = (box: Box) => (way > 0 ? box.x + box.width : box.x);
  const stops = [...(way > 0 ? lanes : lanes.toReversed()), { x: near(to) - way * arrow, y: end, width: 0, height: 0 }];

  let [x, y] = [far(from), start];
  let path = `M${x} ${y}`;
  let bead = "";
  for (const stop of stops) {
    const middle = (x + near(stop)) / 2;
    path += `C${middle} ${y} ${middle} ${stop.y} ${near(stop)} ${stop.y}H${far(stop)}`;
    if (link.hops) bead = `M${middle - 3} ${(y + stop.y) / 2}a3 3 0 1 0 6 0a3 3 0 1 0 -6 0`;
    [x, y] = [far(stop), stop.y];
  }
  return { path, marks: arrowhead(near(to), end, way) + bead };
}

function loop({ x, width }: Box, start: number, end: number) {
  const right = x + width;
  const [out, back] = start === end ? [start - 7, end + 7] : [start, end];
  const reach = right + Math.min(26 + Math.abs(back - out) / 5, 48);
  return {
    path: `M${right} ${out}C${reach} ${out} ${reach} ${back} ${right + arrow} ${back}`,
    marks: arrowhead(right, back, -1),
  };
}

function arrowhead(x: number, y: number, way: number): string {
  return `M${x} ${y}l${-way * (arrow + 1)} -3.5v7z`;
}
