import type { Trail } from "../graph/trail";
import type { Text } from "../i18n/en";
import { cells } from "../lib/text";
import { metrics, type Row } from "./cards";
import { isOnTrail, joinStrands } from "./emphasis";
import type { PlacedCard } from "./geometry";
import type { Scene } from "./scene";
import type { Strand } from "./wires";

const margin = 48;
const notInXml = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;
const font = '"JetBrains Mono", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';

// The largest canvas that every browser will draw.
const maxSide = 16_000;
const maxArea = 64_000_000;

/** The whole scene as a file of plain shapes and text, in the colours of the current theme. */
export function toSvg(
  { cards, wires, bounds }: Scene,
  trail: Trail | undefined,
  text: Text,
  caveats: string[],
): string {
  const colour = palette();
  const [x, y] = [bounds.x - margin, bounds.y - margin];
  const caveat = caveats.join(" ");
  const [width, height] = [Math.max(bounds.width, cells(caveat) * 8) + 2 * margin, bounds.height + 2 * margin];
  const lit = wires.flatMap((wire) => wire.strands.filter((strand) => isOnTrail(wire, strand, trail)));
  const svg = shape("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": font }, [
    shape("rect", { x, y, width, height, fill: colour("canvas") }),
    ...(caveat ? [shape("text", { x: bounds.x, y: y + 28, "font-size": 13, fill: colour("warning") }, [caveat])] : []),
    shape(
      "g",
      { opacity: trail ? 0.25 : 1 },
      wires.map((wire) => curves(wire.strands, colour(wire.returning ? "warning" : "wire"), 1.25)),
    ),
    curves(lit, colour("accent"), 2),
    ...[...cards.values()].map((card) => cardShape(card, trail, colour, text)),
  ]);
  return new XMLSerializer().serializeToString(svg);
}

export async function toPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(2, maxSide / width, maxSide / height, Math.sqrt(maxArea / (width * height)));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: "image/png" });
}

type Palette = (token: string) => string;

function palette(): Palette {
  const known = new Map<string, string>();
  return (token) => {
    if (!known.has(token)) {
      const probe = document.body.appendChild(document.createElement("span"));
      probe.style.color = `var(--${token})`;
      known.set(token, getComputedStyle(probe).color);
      probe.remove();
    }
    return known.get(token)!;
  };
}

function curves(strands: Strand[], stroke: string, width: number): Element {
  const { solid, dashed, marks } = joinStrands(strands);
  return shape("g", { stroke, "stroke-width": width, fill: "none" }, [
    shape("path", { d: solid }),
    shape("path", { d: dashed, "stroke-dasharray": "4 4" }),
    shape("path", { d: marks, fill: stroke, stroke: "none" }),
  ]);
}

function cardShape(card: PlacedCard, trail: Trail | undefined, colour: Palette, text: Text): Element {
  const { width, height, head, table } = card;
  const label = (content: string, y: number, size: number, fill: string, more = {}) =>
    shape("text", { x: 12, y, "font-size": size, fill: colour(fill), ...more }, [content]);
  const rowShapes = (row: Row) => {
    const lit = row.kind === "column" && trail?.columns.get(card.id)?.has(row.name);
    const lines = row.kind === "more" && card.folded > 0 ? [text.graph.moreColumns(card.folded)] : row.label;
    const [size, fill] = row.kind === "column" ? [12, "text"] : [11, "muted"];
    return [
      ...(lit ? [shape("rect", { y: row.top, width, height: row.height, fill: colour("accent-soft") })] : []),
      ...lines.map((line, i) => label(line, row.top + 15 + i * metrics.rowLine, size, fill)),
      label(row.note ?? "", row.top + 15, 11, "muted", { x: width - 12, "text-anchor": "end" }),
    ];
  };
  const caption = [card.caption, table && table.kind !== "table" && text.kinds[table.kind]].filter(Boolean).join(" · ");
  const titleTop = head - metrics.padding - card.title.length * metrics.line;
  const opacity = trail && !trail.columns.has(card.id) ? 0.4 : 1;
  return shape("g", { transform: `translate(${card.x} ${card.y})`, opacity }, [
    shape("rect", { width, height, rx: 8, fill: colour("surface") }),
    shape("path", { d: headOutline(card), fill: colour(card.tone), "fill-opacity": 0.1 }),
    label(caption, metrics.padding + 12, 11, card.tone),
    ...card.title.map((line, i) => label(line, titleTop + i * metrics.line + 13, 13, "text", { "font-weight": 600 })),
    ...card.rows.flatMap(rowShapes),
    shape("rect", { width, height, rx: 8, fill: "none", stroke: colour("border-strong") }),
  ]);
}

/** Round at the top, and at the bottom too if no row follows. */
function headOutline({ width, head, rows }: PlacedCard): string {
  const foot = rows.length > 0 ? 0 : 8;
  return `M0 8Q0 0 8 0H${width - 8}q8 0 8 8V${head - foot}q0 ${foot} ${-foot} ${foot}H${foot}Q0 ${head} 0 ${head - foot}z`;
}

function shape(tag: string, attributes: Record<string, string | number>, children: (Element | string)[] = []): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(typeof child === "string" ? child.replace(notInXml, "\ufffd") : child);
  return element;
}
