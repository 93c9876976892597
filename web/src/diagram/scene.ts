import { hopKey, isValue } from "../graph/model";
import { groupBy } from "../lib/collections";
import { type Arrangement, arrange, boxPort, cardsAt } from "./arrangement";
import { type Box, boundsOf, middleOf, type PlacedCard } from "./geometry";
import type { Connector, Sketch } from "./sketch";
import type { GroupBox } from "./stacks";
import { type Route, type Trunk, trunk, type Wire, wire } from "./wires";

export interface PlacedBox extends GroupBox, Box {
  id: string;
  cards: PlacedCard[];
}

export interface Scene {
  /** Those that are drawn, from left to right and then downwards. */
  cards: Map<string, PlacedCard>;
  boxes: PlacedBox[];
  wires: Wire[];
  trunks: Trunk[];
  bounds: Box;
}

/** A card or a box, and the point where it is to stay. */
export type Anchor = Pick<PlacedCard, "id" | "x" | "y">;

/**
 * Places a sketch, so that the first of the anchors that it has stays where it is. The stacks of a layer share one
 * width, so the room between layers holds nothing but edges.
 */
export function compose(sketch: Sketch, anchors: Anchor[] = []): Scene {
  const arrangement = arrange(sketch);
  const { stacks, stackOf, tops, lanes } = arrangement;
  const spans = spansOf(sketch, arrangement);
  const place = (dx: number, dy: number) =>
    stacks.map((own) => {
      const [{ x, width }, y] = [spans[own.layer]!, tops.get(own.id)! + dy];
      return { ...own, x: x + dx, y, width, cards: cardsAt(own, y, x + dx, width) };
    });
  const unmoved = new Map<string, Box>(
    place(0, 0).flatMap((own) => [own, ...own.cards].map((each) => [each.id, each])),
  );
  const anchor = anchors.find(({ id }) => unmoved.has(id));
  const [dx, dy] = anchor ? [anchor.x - unmoved.get(anchor.id)!.x, anchor.y - unmoved.get(anchor.id)!.y] : [0, 0];
  const placed = new Map(place(dx, dy).map((own) => [own.id, own]));
  const all = new Map([...placed.values()].flatMap(({ cards }) => cards.map((card) => [card.id, card])));
  const outer = (card: string) => placed.get(stackOf.get(card)!.id)!;

  const routes = new Map<string, Route>();
  function routeOf(connector: Connector): Route {
    const [from, to] = [outer(connector.from), outer(connector.to)];
    const key = hopKey({ from: from.id, to: to.id });
    const first = Math.min(from.layer, to.layer) + 1;
    const lane = (y: number, i: number) => ({
      x: spans[first + i]!.x + dx,
      width: spans[first + i]!.width,
      y: y + dy,
      height: 0,
    });
    if (!routes.has(key)) routes.set(key, { from, to, lanes: (lanes.get(key) ?? []).map(lane) });
    return routes.get(key)!;
  }
  // A trunk ends at a closed box, or else at the head of a card.
  function endOf(id: string) {
    const [own, card] = [outer(id), all.get(id)!];
    return own.box?.open === false
      ? { ...own, port: own.y + boxPort, group: own.box.group }
      : { ...card, port: middleOf(card) };
  }
  const isListed = (id: string) => outer(id).box?.open === false;

  const wires = sketch.connectors.map((each) => {
    const boxed = isListed(each.from) || isListed(each.to);
    return wire(each, all.get(each.from)!, all.get(each.to)!, routeOf(each), {
      ...sketch.display,
      bundled: sketch.bundled,
      boxed,
    });
  });
  const endId = (id: string) => (isListed(id) ? outer(id).id : id);
  const boxed = groupBy(
    wires.filter((each) => each.boxed),
    ({ from, to }) => hopKey({ from: endId(from), to: endId(to) }),
  );
  const trunks = [...boxed].map(([id, same]) =>
    trunk(id, same, endOf(same[0]!.from), endOf(same[0]!.to), routeOf(same[0]!)),
  );

  const drawn = [...placed.values()].sort((a, b) => a.layer - b.layer || a.y - b.y);
  const shown = ({ cards, box }: (typeof drawn)[number]) => cards.slice(0, cards.length - (box?.folded.length ?? 0));
  return {
    cards: new Map(drawn.flatMap(shown).map((card) => [card.id, card])),
    boxes: drawn.flatMap(({ box, id, x, y, width, height, cards }) =>
      box ? [{ ...box, id, x, y, width, height, cards }] : [],
    ),
    wires,
    trunks,
    bounds: boundsOf([...drawn, ...[...routes.values()].flatMap((route) => route.lanes)]),
  };
}

/** Where each layer starts, and its width. */
function spansOf({ connectors, display, bundled }: Sketch, { stacks, stackOf, tops, lanes }: Arrangement) {
  const widths: number[] = [];
  for (const { layer, width } of stacks) widths[layer] = Math.max(widths[layer] ?? 0, width);

  // Edges that are steep, or many, need more room to be told apart, and most of all those that are both.
  const strands = display.columns && !bundled;
  const [rises, crowds] = [widths.map(() => 0), widths.map(() => 0)];
  for (const { from, to, link } of connectors) {
    const ends = [stackOf.get(from)!, stackOf.get(to)!] as const;
    const [left, right] = ends[0].layer <= ends[1].layer ? ends : [ends[1], ends[0]];
    const through = lanes.get(hopKey({ from: ends[0].id, to: ends[1].id })) ?? [];
    const heights = [tops.get(left.id)!, ...through, tops.get(right.id)!];
    if (left === right) crowds[left.layer]! += 20; // room for a self-loop
    heights.slice(1).forEach((y, i) => {
      crowds[left.layer + i]! += strands ? link.columns.filter(isValue).length : 1;
      rises[left.layer + i] = Math.max(rises[left.layer + i]!, Math.abs(y - heights[i]!));
    });
  }
  let left = 0;
  return widths.map((width, layer) => {
    const [x, rise, crowd] = [left, rises[layer]!, Math.min(crowds[layer]!, strands ? 60 : 24)];
    const tangle = strands ? (rise * Math.max(crowd - 12, 0)) / 110 : 0;
    left += width + Math.round(Math.min((display.columns ? 58 : 48) + rise / 9 + crowd * 1.3 + tangle, 340));
    return { x, width };
  });
}
