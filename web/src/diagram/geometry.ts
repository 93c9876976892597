import type { Card } from "./cards";
import { isSpot, type Row } from "./rows";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type PlacedCard = Card & Box & { layer: number };

/** A card's head, or the row of one of its columns or fields. */
export interface Spot {
  card: string;
  column?: string;
}

const spots = new WeakMap<Row[], Map<string, Row>>();

/** The first of some columns or fields that has a row. */
export function rowOf({ rows }: Card, ...names: (string | undefined)[]): Row | undefined {
  if (!spots.has(rows)) spots.set(rows, new Map(rows.filter(isSpot).map((row) => [row.name, row])));
  return names.map((name) => spots.get(rows)!.get(name ?? "")).find(Boolean);
}

/** The row of a field, else that of its column, else the one that stands for folded columns, else the head. */
export function boxOf(card: PlacedCard, ...names: (string | undefined)[]): Box {
  const { rows, x, y, width, head, open } = card;
  const more = open && names.some(Boolean) && rows.at(-1)?.kind === "more" ? rows.at(-1) : undefined;
  const row = rowOf(card, ...names) ?? more;
  return row ? { x, y: y + row.top, width, height: row.height } : { x, y, width, height: head };
}

/** The height at which an edge meets a card. */
export function middleOf(card: PlacedCard, ...names: (string | undefined)[]): number {
  const { y, height } = boxOf(card, ...names);
  return y + Math.round(height / 2);
}

export function boundsOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return boxes.length > 0
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : { x: 0, y: 0, width: 0, height: 0 };
}
