import { hopKey, isValue, type LinkColumn, rowAt } from "../graph/model";
import { strandKey } from "../graph/trail";
import { groupBy, sum } from "../lib/collections";
import { middleOf, type PlacedCard } from "./geometry";
import { type Layout, layOut, type Pull } from "./layout";
import { rowMetrics } from "./rows";
import type { Connector, Sketch } from "./sketch";
import { boxMetrics, type Stack, topsIn } from "./stacks";

/** A sketch with the heights of its stacks and lanes. */
export interface Arrangement extends Layout {
  stacks: Stack[];
  /** By card. */
  stackOf: Map<string, Stack>;
}

export function arrange(sketch: Sketch): Arrangement {
  const first = arrangeStacks(sketch, sketch.stacks);
  if (!sketch.stacks.some(({ box }) => box?.open)) return first;

  // The cards in an open box take the order of what they are joined to.
  const heights = new Map(
    first.stacks.flatMap((own) => cardsAt(own, first.tops.get(own.id)!)).map(({ id, y }) => [id, y]),
  );
  const ends = groupBy(
    sketch.connectors.flatMap(({ from, to }) => [[from, to] as const, [to, from] as const]),
    ([own]) => own,
  );
  const pull = (id: string) =>
    sum(ends.get(id)?.map(([, peer]) => heights.get(peer)!) ?? []) / (ends.get(id)?.length ?? 1);
  const sorted = (own: Stack) => ({ ...own, cards: own.cards.toSorted((a, b) => pull(a.id) - pull(b.id)) });
  return arrangeStacks(
    sketch,
    sketch.stacks.map((own) => (own.box?.open ? sorted(own) : own)),
  );
}

/** The cards of a stack whose top is at `y`. Those that its list leaves out lie on the line that counts them. */
export function cardsAt(own: Stack, y: number, x = 0, width = own.width): PlacedCard[] {
  const { cards, box, layer, height } = own;
  const inset = box?.open ? boxMetrics.inset : 0;
  const span = { x: x + inset, width: width - 2 * inset, layer };
  const line = {
    y: y + height - boxMetrics.foot - rowMetrics.row,
    head: rowMetrics.row,
    height: rowMetrics.row,
    rows: [],
  };
  return [
    ...topsIn(own).map((top, i) => ({ ...cards[i]!, ...span, y: y + top })),
    ...(box?.folded ?? []).map((card) => ({ ...card, ...span, ...line })),
  ];
}

/** The height at which bundles meet a closed box, from its top. */
export const boxPort = boxMetrics.head / 2;

const litWeight = 6;

function arrangeStacks({ connectors, display, bundled, trail }: Sketch, stacks: Stack[]): Arrangement {
  const members = stacks.flatMap((own) => cardsAt(own, 0).map((card) => [card, own] as const));
  const cards = new Map(members.map(([card]) => [card.id, card]));
  const stackOf = new Map(members.map(([card, own]) => [card.id, own]));
  const between = ({ from, to }: Connector) => ({ from: stackOf.get(from)!.id, to: stackOf.get(to)!.id });

  const pulls = [...groupBy(connectors, (each) => hopKey(between(each))).values()].map((same): Pull => {
    const [left, right] = [stackOf.get(same[0]!.from)!, stackOf.get(same[0]!.to)!];
    const portIn = (own: Stack, card: string, ...rows: (string | undefined)[]) =>
      own.box?.open === false && !rows.some(Boolean) ? boxPort : middleOf(cards.get(card)!, ...rows);
    const endsOf = ({ from, to }: Connector, edge?: LinkColumn) => {
      const start = portIn(left, from, edge && rowAt(edge, "from"), edge?.from);
      return { start, rise: portIn(right, to, edge && rowAt(edge, "to"), edge?.to) - start };
    };
    // Among bundles, a followed path is what is kept straight.
    const isBundled = bundled || left.box?.open === false || right.box?.open === false;
    const lit = same.flatMap((each) =>
      isBundled && trail
        ? each.link.columns
            .filter((edge) => trail.strands.has(strandKey(each.link, edge)))
            .map((edge) => endsOf(each, edge))
        : [],
    );
    const resting = (each: Connector) => {
      const values = display.columns && !isBundled ? each.link.columns.filter(isValue) : [];
      return values.length > 0 ? values.map((edge) => endsOf(each, edge)) : [endsOf(each)];
    };
    const ends = lit.length > 0 ? lit : same.flatMap(resting);
    // It leaves from the middle of its curves and rises as the median one does, which makes the most of them straight.
    const start = Math.round(sum(ends.map((end) => end.start)) / ends.length);
    const { rise } = ends.sort((a, b) => a.rise - b.rise)[ends.length >> 1]!;
    // By the square root, or one thick bundle would pull a card away from all its other neighbours.
    const weight = Math.sqrt(ends.length) * (lit.length > 0 ? litWeight : 1);
    return { ...between(same[0]!), ports: [start, Math.max(0, Math.min(start + rise, right.height))], weight };
  });
  return { ...layOut(stacks, pulls), stacks, stackOf };
}
