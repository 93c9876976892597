import type { Slot } from "./slots";

const gaps = { cards: 26, cardAndLane: 18, lanes: 9 };
const rounds = { balancing: 24, straightening: 3 };
const mostShift = 60;

interface Wish {
  y: number;
  weight: number;
}

/** Gives each slot its height: near those that it is tied to, and then level with one of them where there is room. */
export function level(layers: Slot[][]) {
  for (const layer of layers) settle(layer, () => ({ y: 0, weight: 1 }));
  for (let round = 0; round < rounds.balancing + rounds.straightening; round++) {
    const wish = round < rounds.balancing ? balanced : straight;
    for (const layer of round % 2 === 0 ? layers : layers.toReversed()) settle(layer, wish);
  }
  layers.forEach((layer, i) => {
    const shift = nearMiss(layer);
    if (shift !== 0) for (const slot of layers.slice(i).flat()) slot.y += shift;
  });
}

/** The small shift of a layer that makes the most of the edges into it level. */
function nearMiss(layer: Slot[]): number {
  const weights = new Map([[0, 0]]);
  for (const slot of layer) {
    for (const { peer, port, peerPort, weight } of slot.left) {
      const shift = peer.y + peerPort - port - slot.y;
      if (Math.abs(shift) <= mostShift) weights.set(shift, (weights.get(shift) ?? 0) + weight);
    }
  }
  return [...weights].sort((a, b) => b[1] - a[1])[0]![0];
}

/** Where each of its ties would have a slot. One with none goes wherever the others push it. */
function wishesOf(slot: Slot): Wish[] {
  const ties = [...slot.left, ...slot.right];
  if (ties.length === 0) return [{ y: 0, weight: 0.001 }];
  return ties.map(({ peer, port, peerPort, weight }) => ({ y: peer.y + peerPort - port, weight }));
}

function balanced(slot: Slot): Wish {
  let [moment, weight] = [0, 0];
  for (const wish of wishesOf(slot)) {
    // A far end pulls little more than a near one, or it would bend all the slot's other edges.
    const pull = wish.weight / Math.sqrt(Math.abs(wish.y - slot.y) + 20);
    moment += pull * wish.y;
    weight += pull;
  }
  return { y: moment / weight, weight };
}

/** The median wish, and of two the nearer. */
function straight(slot: Slot): Wish {
  const wishes = wishesOf(slot).sort((a, b) => a.y - b.y);
  const weight = wishes.reduce((total, wish) => total + wish.weight, 0);
  let passed = 0;
  const medians = wishes.filter((wish) => passed <= weight / 2 && (passed += wish.weight) >= weight / 2);
  const { y } = medians.sort((a, b) => Math.abs(a.y - slot.y) - Math.abs(b.y - slot.y))[0]!;
  // One that is level already does not give way to one that is far from it.
  return { y, weight: weight / ((y - slot.y) ** 2 + 1) };
}

/** Grants the wishes of a layer as nearly as its order allows: slots that would overlap move as one run. */
function settle(layer: Slot[], wishOf: (slot: Slot) => Wish) {
  const runs: (Wish & { count: number })[] = [];
  const offsets: number[] = [];
  layer.forEach((slot, i) => {
    const above = layer[i - 1];
    offsets.push(above ? offsets[i - 1]! + above.height + gapBetween(above, slot) : 0);
    const wish = wishOf(slot);
    let run = { y: wish.y - offsets[i]!, weight: wish.weight, count: 1 };
    for (let last = runs.at(-1); last && last.y > run.y; last = runs.at(-1)) {
      const weight = last.weight + run.weight;
      run = { y: (last.y * last.weight + run.y * run.weight) / weight, weight, count: last.count + run.count };
      runs.pop();
    }
    runs.push(run);
  });
  let i = 0;
  for (const { y, count } of runs) for (const end = i + count; i < end; i++) layer[i]!.y = Math.round(y) + offsets[i]!;
}

function gapBetween(above: Slot, below: Slot): number {
  if (above.height > 0 && below.height > 0) return gaps.cards;
  return above.height + below.height > 0 ? gaps.cardAndLane : gaps.lanes;
}
