import type { Hop } from "../graph/model";
import { groupBy, sum } from "../lib/collections";

interface Ranked {
  id: string;
  group?: string;
  layer: number;
  before: Set<Ranked>;
  after: Set<Ranked>;
}

/**
 * Gives each card its layer, so that every edge runs to the right unless it closes a cycle. Edges are kept short, and
 * the cards of a group share as few layers as they can.
 */
export function rank(cards: { id: string; group?: string }[], hops: Hop[]): Map<string, number> {
  const order = inFlowOrder(cards, hops);
  const lowest = (card: Ranked) => Math.max(-1, ...[...card.before].map(({ layer }) => layer)) + 1;
  for (const card of order) card.layer = lowest(card);
  const last = Math.max(0, ...order.map(({ layer }) => layer));
  const highest = (card: Ranked) => Math.min(last + 1, ...[...card.after].map(({ layer }) => layer)) - 1;

  for (let round = 0; round < 3; round++) {
    for (const card of order.toReversed()) {
      if (card.after.size >= Math.max(card.before.size, 1)) card.layer = highest(card);
    }
    for (const card of order) if (card.before.size > card.after.size) card.layer = lowest(card);
  }

  const groups = [...groupBy(order, (card) => card.group)].filter(([group]) => group !== undefined);
  for (const [, members] of [...groups, ...groups.toReversed()]) {
    for (let rest = members; rest.length > 1;) {
      const layer = mostShared(rest.map((card) => ({ at: card.layer, low: lowest(card), high: highest(card) })));
      for (const card of rest) if (lowest(card) <= layer && layer <= highest(card)) card.layer = layer;
      rest = rest.filter((card) => card.layer !== layer);
    }
  }

  const used = [...new Set(order.map(({ layer }) => layer))].sort((a, b) => a - b);
  return new Map(order.map(({ id, layer }) => [id, used.indexOf(layer)]));
}

/** Of the layers in which some card stands, the one that the most can move to, and then with the least movement. */
function mostShared(ranges: { at: number; low: number; high: number }[]): number {
  const choices = [...new Set(ranges.map(({ at }) => at))].map((layer) => {
    const moves = ranges.filter(({ low, high }) => low <= layer && layer <= high).map(({ at }) => Math.abs(at - layer));
    return { layer, count: moves.length, movement: sum(moves) };
  });
  return choices.sort((a, b) => b.count - a.count || a.movement - b.movement)[0]!.layer;
}

/** Sorts cards so that only the edges which close a cycle run backwards, and joins them with those turned round. */
function inFlowOrder(cards: { id: string; group?: string }[], hops: Hop[]): Ranked[] {
  const between = hops.filter(({ from, to }) => from !== to);
  const [leaving, fed] = [groupBy(between, (hop) => hop.from), new Set(between.map((hop) => hop.to))];
  const [met, finished] = [new Set<string>(), new Map<string, number>()];
  function visit(id: string) {
    if (met.has(id)) return;
    met.add(id);
    for (const { to } of leaving.get(id) ?? []) visit(to);
    finished.set(id, finished.size);
  }
  for (const { id } of [...cards.filter((card) => !fed.has(card.id)), ...cards]) visit(id);

  const ranked = new Map<string, Ranked>(
    cards.map(({ id, group }) => [id, { id, group, layer: 0, before: new Set(), after: new Set() }]),
  );
  const upstreamFirst = (a: Ranked, b: Ranked) => finished.get(b.id)! - finished.get(a.id)!;
  for (const { from, to } of between) {
    const [left, right] = [ranked.get(from)!, ranked.get(to)!].sort(upstreamFirst) as [Ranked, Ranked];
    left.after.add(right);
    right.before.add(left);
  }
  return [...ranked.values()].sort(upstreamFirst);
}
