import { sum } from "../lib/collections";
import type { Slot, Tie } from "./slots";

const sweeps = 8;

/** Orders each layer so that few edges cross. Slots that no crossing tells apart keep the order that they came in. */
export function uncross(layers: Slot[][]) {
  layers.forEach(renumber);
  let best = { crossings: countAll(layers), layers: layers.map((layer) => [...layer]) };
  for (let sweep = 0; sweep < sweeps && best.crossings > 0; sweep++) {
    const side = sweep % 2 === 0 ? "left" : "right";
    for (const layer of side === "left" ? layers : layers.toReversed()) sortBy(layer, side);
    layers.forEach(swapNeighbours);
    const crossings = countAll(layers);
    if (crossings < best.crossings) best = { crossings, layers: layers.map((layer) => [...layer]) };
  }
  best.layers.forEach((layer, i) => renumber((layers[i] = layer)));
}

function renumber(layer: Slot[]) {
  layer.forEach((slot, place) => (slot.place = place));
}

const placeAt = (slot: Slot, port: number) => slot.place + port / (slot.height + 1);
const farEnd = ({ peer, peerPort }: Tie) => placeAt(peer, peerPort);

/** Sorts by the mean place of the far ends on one side. A slot with none there stays where it is. */
function sortBy(layer: Slot[], side: "left" | "right") {
  const tied = layer.filter((slot) => slot[side].length > 0);
  const means = new Map(tied.map((slot) => [slot, sum(slot[side].map(farEnd)) / slot[side].length]));
  const places = tied.map(({ place }) => place);
  tied.sort((a, b) => means.get(a)! - means.get(b)!).forEach((slot, i) => (layer[places[i]!] = slot));
  renumber(layer);
}

function swapNeighbours(layer: Slot[]) {
  for (let pass = 0, swapped = true; swapped && pass < 4; pass++) {
    swapped = false;
    for (let i = 1; i < layer.length; i++) {
      const [upper, lower] = [layer[i - 1]!, layer[i]!];
      if (gain(upper.left, lower.left) + gain(upper.right, lower.right) <= 0) continue;
      [layer[i - 1], layer[i], swapped] = [lower, upper, true];
      [lower.place, upper.place] = [i - 1, i];
    }
  }
}

/** How many fewer of two slots' edges would cross if they changed places. */
function gain(upper: Tie[], lower: Tie[]): number {
  let total = 0;
  for (const a of upper) for (const b of lower) total += Math.sign(farEnd(a) - farEnd(b));
  return total;
}

function countAll(layers: Slot[][]): number {
  let crossings = 0;
  for (const layer of layers) {
    const ends = layer
      .flatMap((slot) => slot.right.map((tie) => [placeAt(slot, tie.port), farEnd(tie)] as const))
      .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const passed: number[] = [];
    for (const [, end] of ends) {
      let at = passed.length;
      for (; at > 0 && passed[at - 1]! > end; at--) passed[at] = passed[at - 1]!;
      crossings += Math.max(passed.length - 1 - at, 0);
      passed[at] = end;
    }
  }
  return crossings;
}
