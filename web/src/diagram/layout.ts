import { type Hop, hopKey } from "../graph/model";
import { groupBy, keyOf } from "../lib/collections";
import { uncross } from "./crossings";
import { level } from "./levels";
import type { Slot } from "./slots";

/** A card, or a box of cards. */
export interface Block {
  id: string;
  layer: number;
  height: number;
}

export interface Pull extends Hop {
  /** The heights, from the tops of its ends, that are best kept level. */
  ports: [from: number, to: number];
  weight: number;
}

export interface Layout {
  tops: Map<string, number>;
  /** For each edge, by `hopKey`, its height in every layer between its ends, from left to right. */
  lanes: Map<string, number[]>;
}

// A long edge is easiest to follow when it is straight.
const laneWeight = 4;

/** Places blocks within their layers, and finds where edges may cross a layer without meeting one. */
export function layOut(blocks: Block[], pulls: Pull[]): Layout {
  const slots = new Map<string, Slot>();
  function slotOf(key: string, layer: number, height: number): Slot {
    if (!slots.has(key)) slots.set(key, { layer, height, place: 0, y: 0, left: [], right: [] });
    return slots.get(key)!;
  }
  for (const { id, layer, height } of blocks) slotOf(id, layer, height);

  const layerOf = (id: string) => slots.get(id)!.layer;
  const long = pulls.filter(({ from, to }) => Math.abs(layerOf(to) - layerOf(from)) > 1);
  const [leaving, arriving] = [groupBy(long, (pull) => pull.from), groupBy(long, (pull) => pull.to)];
  const ways = new Map<string, Slot[]>();
  for (const { from, to, ports, weight } of pulls) {
    const forwards = layerOf(from) < layerOf(to);
    if (layerOf(from) === layerOf(to)) continue;
    // Edges with an end in common share their lanes, which keeps a hub's edges to one trunk.
    const shared = (leaving.get(from)?.length ?? 0) >= (arriving.get(to)?.length ?? 0) ? [from, ""] : ["", to];
    const [first, last] = [slots.get(forwards ? from : to)!, slots.get(forwards ? to : from)!];
    const way = Array.from({ length: last.layer - first.layer - 1 }, (_, i) =>
      slotOf(keyOf("lane", ...shared, `${forwards} ${first.layer + i + 1}`), first.layer + i + 1, 0),
    );
    ways.set(hopKey({ from, to }), way);
    const [start, end] = forwards ? ports : [ports[1], ports[0]];
    [first, ...way].forEach((left, i) => {
      const right = way[i] ?? last;
      const isLane = left !== first && right !== last;
      tie(left, left === first ? start : 0, right, right === last ? end : 0, isLane ? laneWeight * weight : weight);
    });
  }

  const layers = [...groupBy(slots.values(), (slot) => slot.layer)].sort(([a], [b]) => a - b).map(([, own]) => own);
  uncross(layers);
  level(layers);
  return {
    tops: new Map(blocks.map(({ id }) => [id, Math.round(slots.get(id)!.y)])),
    lanes: new Map([...ways].map(([key, way]) => [key, way.map(({ y }) => Math.round(y))])),
  };
}

function tie(left: Slot, leftPort: number, right: Slot, rightPort: number, weight: number) {
  if (right.left.some(({ peer, port, peerPort }) => peer === left && port === rightPort && peerPort === leftPort))
    return;
  left.right.push({ peer: right, port: leftPort, peerPort: rightPort, weight });
  right.left.push({ peer: left, port: rightPort, peerPort: leftPort, weight });
}
