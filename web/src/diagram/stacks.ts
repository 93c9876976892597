import { cells } from "../lib/text";
import type { Card } from "./cards";
import type { Unfolding } from "./display";
import { cellWidth, rowMetrics } from "./rows";

/** What a layout places as one: a card alone, or a box with the tables of one group and layer. */
export interface Stack {
  id: string;
  layer: number;
  /** From top to bottom. */
  cards: Card[];
  box?: GroupBox;
  width: number;
  height: number;
}

export interface GroupBox {
  group: string;
  title: string;
  /** It holds whole cards. Closed, it lists their names, and its edges are bundled. */
  open: boolean;
  /** Those that its list leaves out. */
  folded: Card[];
}

export const boxMetrics = { head: 34, inset: 12, gap: 18, foot: 5 };
const listedAtFirst = 10;

interface Boxing extends Unfolding {
  id: string;
  group: string;
  title: string;
  /** Whether a card stays in a list that is cut short. */
  isPinned: (card: Card) => boolean;
}

export function stack(members: Card[], layer: number, boxing?: Boxing): Stack {
  if (!boxing)
    return { id: members[0]!.id, layer, cards: members, width: members[0]!.width, height: members[0]!.height };
  const { id, group, title, open = false, rows = listedAtFirst, isPinned } = boxing;
  const whole = open || members.length <= rows + 1;
  const cards = members.filter((card, i) => whole || i < rows || isPinned(card));
  const box = { group, title, open, folded: members.filter((card) => !cards.includes(card)) };
  const inset = open ? boxMetrics.inset : 0;
  const width = Math.max(
    Math.ceil(cells(title) * cellWidth.title) + 130,
    ...cards.map((card) => card.width + 2 * inset),
  );
  const bottom = topsIn({ cards, box }).at(-1)! + cards.at(-1)!.height;
  const height = bottom + (open ? inset : boxMetrics.foot) + (box.folded.length > 0 ? rowMetrics.row : 0);
  return { id, layer, cards, box, width, height };
}

/** Where each card starts, from the top of its stack. */
export function topsIn({ cards, box }: Pick<Stack, "cards" | "box">): number[] {
  let top = box ? boxMetrics.head + (box.open ? 8 : 2) : 0;
  return cards.map(({ height }) => {
    const own = top;
    top += height + (box?.open ? boxMetrics.gap : 0);
    return own;
  });
}
