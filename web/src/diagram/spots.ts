import type { Spot } from "./geometry";

/** The card or box, and the column, that an element of the canvas belongs to. */
export function spotOf(element: Element): Spot | undefined {
  const card = element.closest<HTMLElement>("[data-id]")?.dataset.id;
  return card === undefined
    ? undefined
    : { card, column: element.closest<HTMLElement>("[data-column]")?.dataset.column };
}

export function focusSpot(canvas: Element, spot: Spot) {
  const part = spot.column === undefined ? ".card-head" : `[data-column="${CSS.escape(spot.column)}"]`;
  canvas
    .querySelector<HTMLElement>(`.card[data-id="${CSS.escape(spot.card)}"] ${part}`)
    ?.focus({ preventScroll: true });
}
