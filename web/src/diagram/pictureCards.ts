import { type Change, type GraphTable, holdsTag } from "../graph/model";
import type { Text } from "../i18n/en";
import { metrics } from "./cards";
import { isDim } from "./dimming";
import { signs } from "./emphasis";
import type { PlacedCard } from "./geometry";
import type { Picture } from "./picture";
import { isSpot, type Row, rowMetrics } from "./rows";
import type { PlacedBox, Scene } from "./scene";
import { colour, label, shape } from "./shapes";
import { boxMetrics } from "./stacks";

// A file has no icons, so marks are letters that any font has.
const prefixes: Partial<Record<Row["kind"], string>> = {
  routine: "ƒ ",
  caller: "\u00a0\u00a0^ ",
  field: "\u00a0",
};
const right = { "text-anchor": "end" };
const marksOf = (tagged?: unknown, change?: Change) => [tagged ? "#" : "", change ? signs[change] : ""].join("");
const struck = (change?: Change) => ({ "text-decoration": change === "removed" ? "line-through" : undefined });

export function cardShape(card: PlacedCard, picture: Picture, text: Text): Element {
  const { width, height, head, table, listed, title, tone } = card;
  const kind = table && text.graph.kindOf(table, text.kinds[table.kind] ?? table.kind);
  const titleTop = listed ? 3 : head - metrics.padding - title.length * metrics.line;
  const marks = marksOf(holdsTag(table), table?.change) + (table?.gaps ? "!" : "");
  const aside = [listed && table && unseenOf(table).join(" ").trim(), marks, card.open === false && card.columns]
    .filter(Boolean)
    .join(" ");
  const [upstream = "", downstream = ""] = table && !listed ? unseenOf(table) : [];
  const outline = { width, height, rx: 8, fill: "none", "stroke-dasharray": table?.part && "5 3" };
  return shape("g", { transform: `translate(${card.x} ${card.y})`, opacity: isDim(card, picture) ? 0.4 : 1 }, [
    shape("rect", { width, height, rx: 8, fill: listed ? "none" : colour("surface") }),
    !listed &&
      shape("path", { d: headOutline(width, head, card.rows.length > 0), fill: colour(tone), "fill-opacity": 0.1 }),
    !listed && label([card.caption, kind].filter(Boolean).join(" · "), 12, metrics.padding + 12, 11, tone),
    label(
      aside,
      width - 12,
      listed ? 16 : metrics.padding + 12,
      11,
      table?.change ?? (table?.tagged ? "tagged" : "muted"),
      right,
    ),
    ...title.map((line, i) =>
      label(
        card.routine && i === 0 ? `ƒ ${line}` : line,
        12,
        titleTop + i * metrics.line + 13,
        listed ? 12 : 13,
        "text",
        { "font-weight": listed && card.rows.length === 0 ? 400 : 600, ...struck(table?.change) },
      ),
    ),
    ...card.rows.flatMap((row) => rowShapes(card, row, picture, text)),
    !listed && shape("rect", { ...outline, stroke: colour(table?.change ?? "border-strong") }),
    label(upstream, 0, -5, 11, "accent-text"),
    label(downstream, width - 1, -5, 11, "accent-text", right),
  ]);
}

/** Explains those of the marks that a scene has. */
export function marksIn({ cards }: Scene, { legend, graph }: Text): string[] {
  const has = (test: (table: GraphTable) => unknown) => [...cards.values()].some(({ table }) => table && test(table));
  return [
    has(holdsTag) && `#: ${graph.holdsTag}`,
    has(({ gaps }) => gaps) && `!: ${legend.gaps}`,
    has((table) => unseenOf(table).join("")) && `<+1, +1>: ${legend.unseen}`,
  ].filter((mark) => mark !== false);
}

function unseenOf({ unseen: { upstream, downstream } = {} }: GraphTable): string[] {
  return [upstream ? `<+${upstream}` : "", downstream ? `+${downstream}>` : ""];
}

function rowShapes({ id, width, folded, listed }: PlacedCard, row: Row, { trail }: Picture, text: Text) {
  const lit = isSpot(row) && trail?.columns.get(id)?.has(row.name);
  const prefix = row.kind === "owner" && !row.name.startsWith("@") ? "@ " : (prefixes[row.kind] ?? "");
  const lines = row.kind === "more" && folded > 0 ? [text.graph.moreColumns(folded)] : row.label;
  const [size, fill] = isSpot(row) ? [12, row.change ?? "text"] : [11, "muted"];
  const tagged = row.arrives && row.arrives !== "masked";
  const note = [marksOf(tagged, row.change), row.arrives ? text.graph.arrives[row.arrives] : row.note]
    .filter(Boolean)
    .join(" ");
  return [
    (lit || tagged) &&
      shape("rect", { y: row.top, width, height: row.height, fill: colour(lit ? "accent-soft" : "tagged-soft") }),
    ...lines.map((line, i) =>
      label(
        i === 0 ? prefix + line : line,
        (row.kind === "formula" ? 20 : 12) + (listed ? 12 : 0),
        row.top + (row.kind === "formula" ? 11 : 15) + i * rowMetrics.line,
        size,
        fill,
        struck(row.change),
      ),
    ),
    label(note, width - 12, row.top + 15, 11, "muted", right),
  ];
}

export function boxShape(box: PlacedBox, picture: Picture, text: Text): Element {
  const { width, height, open, cards, folded } = box;
  const tone = cards[0]!.tone;
  return shape(
    "g",
    { transform: `translate(${box.x} ${box.y})`, opacity: cards.every((card) => isDim(card, picture)) ? 0.5 : 1 },
    [
      shape("rect", {
        width,
        height,
        rx: 8,
        fill: colour(open ? tone : "surface"),
        "fill-opacity": open ? 0.05 : 1,
        stroke: colour("border-strong"),
      }),
      !open &&
        shape("path", { d: headOutline(width, boxMetrics.head, true), fill: colour(tone), "fill-opacity": 0.11 }),
      label(box.title, 12, 22, 13, tone, { "font-weight": 600 }),
      label(text.count.tables(cards.length), width - 12, 22, 11, "muted", right),
      folded.length > 0 && label(text.graph.moreColumns(folded.length), 12, height - 12, 11, "muted"),
    ],
  );
}

/** Round at the top, and at the bottom too if nothing follows. */
function headOutline(width: number, head: number, followed: boolean): string {
  const foot = followed ? 0 : 8;
  return `M0 8Q0 0 8 0H${width - 8}q8 0 8 8V${head - foot}q0 ${foot} ${-foot} ${foot}H${foot}Q0 ${head} 0 ${head - foot}z`;
}
