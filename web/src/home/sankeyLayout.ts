import { sankey, type SankeyLink, type SankeyNode } from "d3-sankey";
import type { Flow } from "../api/types";
import { groupBy, keyOf, sum } from "../lib/collections";
import { cells, wrap } from "../lib/text";

/** A bar or, with no name, a place where bands pass through a layer. */
interface Stop {
  id: string;
  name?: string;
  column: number;
}

/** The part of a band between two stops. */
interface Leg {
  flow: Flow;
}

export const barWidth = 10;
export const lineHeight = 14;
const labelCell = 7.3;
const fewestCells = 8;

/** A Sankey diagram has no cycles: the heaviest flows go in, and those that would close a cycle are set aside. */
export function withoutCycles(flows: Flow[]): { forward: Flow[]; returning: Flow[] } {
  const next = new Map<string, string[]>();
  const reaches = (from: string, to: string) => {
    const seen = new Set([from]);
    for (const name of seen) for (const each of next.get(name) ?? []) seen.add(each);
    return seen.has(to);
  };
  const [forward, returning]: [Flow[], Flow[]] = [[], []];
  for (const flow of flows.toSorted((a, b) => b.edges - a.edges)) {
    const closes = reaches(flow.to, flow.from);
    (closes ? returning : forward).push(flow);
    if (!closes) next.set(flow.from, [...(next.get(flow.from) ?? []), flow.to]);
  }
  return { forward, returning };
}

/** Lays out flows that have no cycle. */
export function layOutSankey(flows: Flow[], room: number, labelOf: (name: string) => string) {
  const layerOf = layering(flows);
  // A band that skips layers gets a stop in each, shared with the others from its source, so it passes no bar.
  const stops = new Map<string, Stop>();
  const stopOf = (flow: Flow, layer: number) => {
    const name = [flow.from, flow.to].find((end) => layerOf.get(end) === layer);
    const id = name ?? keyOf(flow.from, `${layer}`);
    stops.set(id, { id, name, column: layer });
    return id;
  };
  const legs = flows.flatMap((flow) => {
    const first = layerOf.get(flow.from)!;
    return Array.from({ length: layerOf.get(flow.to)! - first }, (_, i) => ({
      source: stopOf(flow, first + i),
      target: stopOf(flow, first + i + 1),
      value: flow.edges,
      flow,
    }));
  });

  const layers = [...groupBy(stops.values(), (stop) => stop.column)].sort(([a], [b]) => a - b).map(([, all]) => all);
  const { linesOf, lefts, width } = across(layers, room, labelOf);
  const tallest = Math.max(...layers.flat().map((stop) => linesOf(stop).length)) * lineHeight;
  const inset = (tallest - lineHeight) / 2;
  const height =
    Math.max(Math.min(310, 80 + flows.length * 24), ...layers.map((layer) => layer.length * (tallest + 14))) +
    2 * inset;

  const { nodes, links } = sankey<Stop, Leg>()
    .nodeId((stop) => stop.id)
    .nodeAlign((stop) => stop.column)
    .nodePadding(tallest + 2)
    .iterations(24)
    .extent([
      [0, inset],
      [room, height - inset],
    ])({ nodes: [...stops.values()], links: legs });

  const routes = groupBy(links, (leg) => leg.flow);
  untwist(nodes, routes);
  const bands = [...routes].map(([flow, own]) => {
    const first = layerOf.get(flow.from)!;
    const heights = [...own.map((leg) => leg.y0!), own.at(-1)!.y1!];
    const curves = heights.slice(1).map((y, i) => {
      const [from, to] = [lefts[first + i]! + barWidth, lefts[first + i + 1]!];
      return `H${from}C${(from + to) / 2} ${heights[i]} ${(from + to) / 2} ${y} ${to} ${y}`;
    });
    const path = `M${lefts[first]! + barWidth} ${heights[0]}${curves.join("")}`;
    return { flow, path, width: Math.max(own[0]!.width! - 1.5, 1.5) };
  });
  const bars = nodes.flatMap(({ id, name, column, y0 = 0, y1 = 0 }) =>
    name === undefined
      ? []
      : [
          {
            name,
            lines: linesOf({ id, name, column }),
            first: column === 0,
            x: lefts[column]!,
            y: y0,
            height: Math.max(y1 - y0, 2),
          },
        ],
  );
  return { width, height, bars, bands };
}

/** Places the layers. Labels wrap to fit the room; past that, the diagram grows rather than let two of them meet. */
function across(layers: Stop[][], room: number, labelOf: (name: string) => string) {
  const labelled = ({ name }: Stop) => (name === undefined ? "" : labelOf(name));
  const longest = layers.map((layer) => Math.max(...layer.map((stop) => cells(labelled(stop)))));
  const widthsAt = (most: number) => longest.map((length) => Math.min(length, most) * labelCell + barWidth + 14);
  // The first layer's labels stand to its left, where no band runs, and all others to the right.
  const [firstBand, leastGap] = [50, 4];
  const spareAt = (most: number) => room - sum(widthsAt(most)) - firstBand;
  let most = Math.max(...longest);
  while (most > fewestCells && spareAt(most) < leastGap * layers.length) most--;
  if (spareAt(most) < 0) most = 24; // it has to scroll anyway
  const widths = widthsAt(most);
  const [margin = 0] = widths.splice(0, 1, firstBand);
  const gap = Math.max(spareAt(most) / (layers.length - 1), leastGap);
  const lefts = widths.map((_, i) => Math.floor(margin - barWidth - 4 + sum(widths.slice(0, i)) + i * gap));
  const linesOf = (stop: Stop) => wrap(labelled(stop), most, /(?<=[_/.:\- ])/);
  return { linesOf, lefts, width: Math.floor(lefts.at(-1)! + widths.at(-1)!) };
}

/** Bands that go on to the same stop set out in the order in which they will leave it. */
function untwist(stops: SankeyNode<Stop, Leg>[], routes: Map<Flow, SankeyLink<Stop, Leg>[]>) {
  const onward = (leg: SankeyLink<Stop, Leg>) =>
    routes.get(leg.flow)!.find((next) => next.source === leg.target)?.y0 ?? 0;
  for (const { sourceLinks = [] } of stops.toSorted((a, b) => b.column - a.column)) {
    for (const together of groupBy(sourceLinks, (leg) => leg.target).values()) {
      let top = Math.min(...together.map((leg) => leg.y0! - leg.width! / 2));
      for (const leg of together.sort((a, b) => onward(a) - onward(b))) {
        leg.y0 = top + leg.width! / 2;
        top += leg.width!;
      }
    }
  }
}

/** Each name stands one layer after the last that feeds it, and a source just before its first reader. */
function layering(flows: Flow[]): Map<string, number> {
  const feeding = groupBy(flows, (flow) => flow.to);
  const layers = new Map<string, number>();
  const layerOf = (name: string): number => {
    if (!layers.has(name))
      layers.set(name, Math.max(-1, ...(feeding.get(name) ?? []).map(({ from }) => layerOf(from))) + 1);
    return layers.get(name)!;
  };
  for (const name of feeding.keys()) layerOf(name);
  for (const [name, leaving] of groupBy(flows, (flow) => flow.from)) {
    if (!feeding.has(name)) layers.set(name, Math.min(...leaving.map(({ to }) => layerOf(to))) - 1);
  }
  return layers;
}
