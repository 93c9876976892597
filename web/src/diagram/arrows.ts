import { type EdgeRef, rowAt } from "../graph/model";
import type { Trail } from "../graph/trail";
import { litStrands } from "./emphasis";
import { boxOf, rowOf, type Spot } from "./geometry";
import { isSpot } from "./rows";
import type { Scene } from "./scene";

/** Where an arrow key leads, and the edge that it takes there. */
export interface Move {
  end: Spot;
  edge?: EdgeRef;
}

/** Up and down go through a layer, and left and right along an edge. */
export function moveBy(key: string, spot: Spot, scene: Scene, trail?: Trail): Move | undefined {
  if (!scene.cards.has(spot.card)) return undefined;
  switch (key) {
    case "ArrowUp":
    case "ArrowDown":
      return inLayer(spot, scene, key === "ArrowUp" ? -1 : 1);
    case "ArrowLeft":
      return along(spot, scene, "to", "from", trail);
    case "ArrowRight":
      return along(spot, scene, "from", "to", trail);
  }
  return undefined;
}

function inLayer({ card, column }: Spot, { cards }: Scene, step: number): Move | undefined {
  const spots = [...cards.values()]
    .filter(({ layer }) => layer === cards.get(card)?.layer)
    .flatMap(({ id, rows }): Spot[] => [
      { card: id },
      ...rows.filter(isSpot).map(({ name }) => ({ card: id, column: name })),
    ]);
  const end = spots[spots.findIndex((each) => each.card === card && each.column === column) + step];
  return end && { end };
}

type End = "from" | "to";

/** Of the spots that edges lead to, the nearest; those on the followed path come first. */
function along(spot: Spot, { cards, wires }: Scene, near: End, far: End, trail?: Trail): Move | undefined {
  const heightOf = ({ card, column }: Spot) => boxOf(cards.get(card)!, column).y;
  const ways = wires
    .filter((wire) => wire[near] === spot.card && wire[far] !== spot.card && cards.has(wire[far]))
    .flatMap((wire) => {
      const lit = litStrands(wire, trail);
      return wire.strands.flatMap((strand) => {
        const taken = strand.edges.find((each) => each[near] === spot.column || rowAt(each, near) === spot.column);
        if (spot.column !== undefined && !taken) return [];
        const row =
          spot.column === undefined ? undefined : rowOf(cards.get(wire[far])!, rowAt(taken!, far), taken![far]);
        const end = { card: wire[far], column: row?.name };
        const columns = spot.column === undefined ? {} : { fromColumn: taken!.from, toColumn: taken!.to };
        const edge = wire.call ? undefined : { from: wire.link.from, to: wire.link.to, ...columns };
        return [{ end, edge, lit: lit.includes(strand), rise: Math.abs(heightOf(end) - heightOf(spot)) }];
      });
    });
  return ways.sort((a, b) => Number(b.lit) - Number(a.lit) || a.rise - b.rise)[0];
}
