import { type Change, drawnEdges, hopKey, isCarriedOver, isValue, type LinkColumn, rowAt } from "../graph/model";
import { groupBy } from "../lib/collections";
import type { Display } from "./display";
import { type Box, middleOf, type PlacedCard } from "./geometry";
import type { Connector } from "./sketch";

/** One curve between two rows, heads or boxes. */
export interface Strand {
  /** The column edges that it draws: several in a bundle or where their columns are folded away, none between tables. */
  edges: LinkColumn[];
  line: "value" | "indirect" | "call";
  path: string;
  /** The arrowhead, and the bead that marks hidden tables. */
  marks: string;
  /** Of a bundle: by how much it is wider than one edge. */
  swell?: number;
  change?: Change;
  /** Where the sign of its change stands: near its start, where curves lie furthest apart. */
  sign: { x: number; y: number };
}

export interface Wire extends Connector {
  id: string;
  /** It closes a cycle, and so runs from right to left or back to its own card. */
  returning: boolean;
  /** A trunk stands for it. */
  boxed: boolean;
  /** What is drawn of it until it is lit: its strands, or one bundle. */
  resting: Strand[];
  /** One for each pair of rows. */
  strands: Strand[];
}

/** One curve for all wires between a closed box and a card, or another such box. */
export interface Trunk {
  id: string;
  wires: Wire[];
  /** Those of the boxes at its ends. */
  groups: string[];
  returning: boolean;
  strand: Strand;
}

/** The stacks at the ends of some curves, and the lanes between them from left to right. */
export interface Route {
  from: Box;
  to: Box;
  lanes: Box[];
}

type End = Box & { port: number; group?: string };

interface Manner extends Display {
  bundled: boolean;
  boxed: boolean;
}

const arrow = 6;

export function wire(connector: Connector, from: PlacedCard, to: PlacedCard, route: Route, manner: Manner): Wire {
  const { link } = connector;
  const drawn = drawnEdges(link, manner);
  const onlyIndirect = link.columns.length > 0 && !link.columns.some(isValue) && !from.job;
  function strand(edges: LinkColumn[], [start, end]: readonly [number, number], swell?: number): Strand {
    const indirect = edges.length > 0 ? !edges.some(isValue) : onlyIndirect;
    return {
      edges,
      line: connector.call ? "call" : indirect ? "indirect" : "value",
      swell,
      change: link.change === "changed" && edges.length > 0 ? changeOf(edges.map((edge) => edge.change)) : link.change,
      ...curve({ ...from, port: start }, { ...to, port: end }, route, Boolean(link.hops), swell),
    };
  }
  const heads = [middleOf(from), middleOf(to)] as const;
  // Columns that are only carried over share one loop, at the head.
  const ports = (edge: LinkColumn) =>
    isCarriedOver(link, edge)
      ? heads
      : ([middleOf(from, rowAt(edge, "from"), edge.from), middleOf(to, rowAt(edge, "to"), edge.to)] as const);

  let strands: Strand[] | undefined;
  const apart = () =>
    [...groupBy(drawn, (edge) => ports(edge).join()).values()].map((same) => strand(same, ports(same[0]!)));
  const pairs = new Set(drawn.filter(isValue).map((edge) => `${edge.from} ${edge.to}`)).size;
  const bundle = manner.bundled || drawn.length === 0 ? [strand(drawn, heads, swellOf(pairs))] : undefined;
  return {
    ...connector,
    id: hopKey(connector),
    returning: to.layer <= from.layer,
    boxed: manner.boxed,
    // Most of those in bundles are never asked for.
    get strands() {
      return (strands ??= drawn.length > 0 ? apart() : bundle!);
    },
    get resting() {
      return bundle ?? this.strands;
    },
  };
}

export function trunk(id: string, wires: Wire[], from: End, to: End, route: Route): Trunk {
  const all = wires.flatMap((each) => each.resting);
  const line = all.find((each) => each.line === "value")?.line ?? all[0]!.line;
  const swell = line === "value" ? swellOf(wires.length * 2 - 1) : 0;
  const strand: Strand = {
    edges: [],
    line,
    swell,
    change: changeOf(all.map(({ change }) => change)),
    ...curve(
      from,
      to,
      route,
      wires.some(({ link }) => link.hops),
      swell,
    ),
  };
  return {
    id,
    wires,
    groups: [from.group, to.group].filter((group) => group !== undefined),
    returning: wires[0]!.returning,
    strand,
  };
}

const swellOf = (count: number) => Math.min(Math.round(Math.log2(Math.max(count, 1))), 6) * 0.6;

function changeOf(changes: (Change | undefined)[]): Change | undefined {
  return changes.every((change) => change === changes[0]) ? changes[0] : "changed";
}

function curve(from: End, to: End, route: Route, bridged: boolean, swell = 0) {
  return route.from === route.to ? loop(from, to.port, swell) : span(from, to, route, bridged, swell);
}

function span(from: End, to: End, route: Route, bridged: boolean, swell: number) {
  const way = to.x > from.x ? 1 : -1;
  const near = (box: Box) => (way > 0 ? box.x : box.x + box.width);
  const far = (box: Box) => (way > 0 ? box.x + box.width : box.x);
  // An edge back runs below the row's middle, apart from the one that it answers.
  const [start, end] = way > 0 ? [from.port, to.port] : [from.port + 7, to.port + 7];
  const tip = near(to) - way * (arrow + swell);
  const last = {
    x: way > 0 ? Math.min(tip, near(route.to)) : Math.max(tip, near(route.to)),
    y: end,
    width: 0,
    height: 0,
  };

  let [x, y] = [far(route.from), start];
  let path = `M${far(from)} ${y}H${x}`;
  let middle = { x, y };
  const stops = [...(way > 0 ? route.lanes : route.lanes.toReversed()), last];
  // A fifth of the way along the first curve.
  const sign = { x: x + 0.248 * (near(stops[0]!) - x), y: y + 0.104 * (stops[0]!.y - y) };
  for (const stop of stops) {
    middle = { x: (x + near(stop)) / 2, y: (y + stop.y) / 2 };
    path += `C${middle.x} ${y} ${middle.x} ${stop.y} ${near(stop)} ${stop.y}H${stop === last ? tip : far(stop)}`;
    [x, y] = [far(stop), stop.y];
  }
  const r = 3 + swell / 2;
  const bead = bridged ? `M${middle.x - r} ${middle.y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0` : "";
  return { path, marks: arrowhead(near(to), end, way, swell) + bead, sign };
}

function loop({ x, width, port }: End, end: number, swell: number) {
  const right = x + width;
  const [out, back] = port === end ? [port - 7, end + 7] : [port, end];
  const reach = right + Math.min(26 + Math.abs(back - out) / 5, 48);
  return {
    path: `M${right} ${out}C${reach} ${out} ${reach} ${back} ${right + arrow} ${back}`,
    marks: arrowhead(right, back, -1, swell),
    sign: { x: reach, y: (out + back) / 2 },
  };
}

function arrowhead(x: number, y: number, way: number, swell: number): string {
  const half = 3.5 + swell * 0.7;
  return `M${x} ${y}l${-way * (arrow + swell + 1)} ${-half}v${2 * half}z`;
}
