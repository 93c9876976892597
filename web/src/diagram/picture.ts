import type { Drawing } from "../graph/files";
import type { Text } from "../i18n/en";
import { cells } from "../lib/text";
import { joinStrands, litStrands, signs } from "./emphasis";
import { databaseOf } from "./groups";
import { type LegendLine, linesOf } from "./legendLines";
import { boxShape, cardShape, marksIn } from "./pictureCards";
import type { Scene } from "./scene";
import { colour, label, shape } from "./shapes";
import type { Strand } from "./wires";

export interface Picture extends Drawing {
  scene: Scene;
  tag?: string;
}

const margin = 48;
const lineHeight = 20;
const font = '"JetBrains Mono", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';
const dashes = { value: undefined, indirect: "4 4", call: "1 4" };

// The largest canvas that every browser will draw.
const maxSide = 16_000;
const maxArea = 64_000_000;

/** The whole scene, under its notices and over a legend, as plain shapes and text in the colours of the current theme. */
export function toSvg(picture: Picture, text: Text): string {
  const { scene, trail } = picture;
  // A file has no tooltips to tell what a shortened caption stands for.
  const shortened = [...scene.cards.values()].filter(({ caption }) => caption.includes("…"));
  const places = shortened.map(
    ({ id, caption }) => `${caption.replace(/….*/, "…")} = ${databaseOf(id).replace(/\.[^.]+$/, "")}`,
  );
  const caveats = [...picture.caveats, ...new Set(places)];
  const { cards, boxes, wires, trunks, bounds } = scene;
  const lines = linesOf(scene).filter((line) => line !== "value");
  const [x, y] = [bounds.x - margin, bounds.y - margin - caveats.length * lineHeight];
  const marks = marksIn(scene, text);
  const words = [...caveats, ...marks, ...lines.map((line) => `     ${text.legend[line]}`)];
  const width = Math.max(bounds.width, ...words.map((each) => cells(each) * 8)) + 2 * margin;
  const height = bounds.height + 2 * margin + words.length * lineHeight;
  const tint = (returning: boolean) => (returning ? "warning" : "wire");

  const svg = shape("svg", { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": font }, [
    shape("rect", { x, y, width, height, fill: colour("canvas") }),
    ...caveats.map((caveat, i) => label(caveat, bounds.x, y + 32 + i * lineHeight, 13, "warning")),
    ...boxes.filter(({ open }) => open).map((box) => boxShape(box, picture, text)),
    shape("g", { opacity: trail ? 0.25 : 1 }, [
      ...trunks.map(({ strand, returning }) => curves([strand], tint(returning))),
      ...wires
        .filter(({ boxed }) => !boxed)
        .map(({ resting, returning, call }) => curves(resting, tint(returning && !call))),
    ]),
    curves(
      wires.flatMap((wire) => litStrands(wire, trail)),
      "accent",
      2,
    ),
    ...boxes.filter(({ open }) => !open).map((box) => boxShape(box, picture, text)),
    ...[...cards.values()].map((card) => cardShape(card, picture, text)),
    ...marks.map((mark, i) =>
      label(mark, bounds.x, bounds.y + bounds.height + 36 + (lines.length + i) * lineHeight, 12, "muted"),
    ),
    ...lines.flatMap((line, i) => {
      const middle = bounds.y + bounds.height + 32 + i * lineHeight;
      return [sample(line, bounds.x, middle), label(text.legend[line], bounds.x + 38, middle + 4, 12, "muted")];
    }),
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

function curves(strands: Strand[], token: string, width = 1.25): Element {
  const parts = joinStrands(strands).flatMap(({ line, swell = 0, change, path, marks, signsAt }) => {
    const own = change ?? token;
    const dash = change === "removed" ? "9 4" : dashes[line];
    return [
      shape("path", {
        d: path,
        stroke: colour(own),
        "stroke-width": width + swell,
        "stroke-dasharray": dash,
        fill: "none",
      }),
      shape("path", { d: marks, fill: colour(own) }),
      ...signsAt.flatMap(({ x, y }) => [
        shape("circle", { cx: x, cy: y, r: 7, fill: colour(own) }),
        label(signs[change!], x, y + 4, 12, "surface", { "text-anchor": "middle", "font-weight": 700 }),
      ]),
    ];
  });
  return shape("g", {}, parts);
}

function sample(kind: LegendLine, x: number, y: number): Element {
  const strand: Strand = {
    edges: [],
    line: kind === "indirect" || kind === "call" ? kind : "value",
    path: `M${x} ${y}h28`,
    marks: kind === "bridged" ? `M${x + 11} ${y}a3 3 0 1 0 6 0a3 3 0 1 0 -6 0` : "",
    swell: kind === "bundle" ? 2.4 : 0,
    change: kind in signs ? (kind as Strand["change"]) : undefined,
    sign: { x: x + 14, y },
  };
  return curves([strand], kind === "returning" ? "warning" : "wire");
}
