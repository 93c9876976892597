/** A start and an end in a JavaScript string. */
export type Range = readonly [from: number, to: number];

/** The width of text in cells of a monospaced font; Chinese and the like take two. */
export function cells(text: string): number {
  let width = 0;
  for (const char of text) width += char > "\u10ff" ? 2 : 1;
  return width;
}

/** Breaks a name into lines of at most `width` cells, after a separator where it can. */
export function wrap(name: string, width: number, breaks = /(?<=[_/.\- ])/): string[] {
  const lines = [""];
  for (const word of name.split(breaks)) {
    for (const piece of cells(word) > width ? word : [word]) {
      const line = lines.pop() ?? "";
      lines.push(...(cells(line + piece) > width ? [line, piece] : [line + piece]));
    }
  }
  return lines;
}

/** The API counts UTF-8 bytes: this gives a function from its offsets to indexes of the text. */
export function byteIndexer(text: string): (offset: number) => number {
  const size = new TextEncoder().encode(text).length;
  if (size === text.length) return (offset) => Math.min(offset, size);
  const indexes = new Uint32Array(size);
  let offset = 0;
  let index = 0;
  for (const char of text) {
    const bytes = char.length > 1 ? 4 : char > "\u07ff" ? 3 : char > "\u007f" ? 2 : 1;
    indexes.fill(index, offset, offset + bytes);
    offset += bytes;
    index += char.length;
  }
  return (at) => indexes[at] ?? text.length;
}

/** The places in the text that the spans of column edges point at. */
export function spanRanges(text: string, edges: { span?: number[] }[]): Range[] {
  const indexOf = byteIndexer(text);
  return edges.flatMap(({ span: [from = 0, to = 0] = [] }) =>
    to > from ? [[indexOf(from), indexOf(to)] as const] : [],
  );
}

/** Where a text holds a name as a whole word, in any letter case. */
export function wordRanges(text: string, name: string | undefined): Range[] {
  return [...text.matchAll(/[\p{L}\p{N}_]+/gu)]
    .filter(([word]) => word.toLowerCase() === name?.toLowerCase())
    .map(({ 0: word, index }) => [index, index + word.length]);
}
