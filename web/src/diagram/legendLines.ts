import type { Scene } from "./scene";

export type LegendLine =
  "value" | "bundle" | "indirect" | "call" | "returning" | "bridged" | "added" | "removed" | "changed";

/** The kinds of line that a scene has. */
export function linesOf({ wires, trunks }: Scene): LegendLine[] {
  const strands = [
    ...wires.filter(({ boxed }) => !boxed).flatMap((wire) => wire.resting),
    ...trunks.map(({ strand }) => strand),
  ];
  const has = (test: (strand: (typeof strands)[number]) => unknown) => strands.some(test);
  const lines: Record<LegendLine, boolean> = {
    value: true,
    bundle: has(({ swell }) => swell),
    indirect: has(({ line }) => line === "indirect"),
    call: has(({ line }) => line === "call"),
    returning: wires.some(({ returning, call }) => returning && !call),
    bridged: wires.some(({ link }) => link.hops),
    added: has(({ change }) => change === "added"),
    removed: has(({ change }) => change === "removed"),
    changed: has(({ change }) => change === "changed"),
  };
  return (Object.keys(lines) as LegendLine[]).filter((line) => lines[line]);
}
