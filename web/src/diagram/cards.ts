import type { Column } from "../api/types";
import type { EdgeRef, GraphTable } from "../graph/model";
import { shortJobName, splitName, type Tone, toneOf } from "../lib/names";
import { cells, wrap } from "../lib/text";

/** Cards are set in a monospaced font, so their sizes are known before they are drawn. Card.css agrees with these. */
export const metrics = { caption: 16, line: 17, padding: 7, row: 22, rowLine: 15, filter: 30, foot: 4 };
const cellWidth = { title: 7.8, row: 7.2, note: 6.6 };
const titleCells = 34;
const jobCells = 22;
const rowCells = 44;
const formula = { cells: 32, lines: 3, most: 3 };

export interface Row {
  kind: "job" | "filter" | "column" | "formula" | "more";
  name: string;
  /** One line, or several for a long name. */
  label: string[];
  note?: string;
  column?: Column;
  /** The edge that a formula computes. */
  edge?: EdgeRef;
  /** From the top of the card. */
  top: number;
  height: number;
}

export interface Card {
  id: string;
  tone: Tone;
  table?: GraphTable;
  job?: string;
  caption: string;
  title: string[];
  rows: Row[];
  /** How many columns that pass the filter have no row. */
  folded: number;
  head: number;
  width: number;
  height: number;
}

/** What the user did to a wide table's card. */
export interface Unfolding {
  rows?: number;
  filter?: string;
}

export interface Formula {
  expression: string;
  edge: EdgeRef;
}

export interface CardContent extends Unfolding {
  columns: Column[];
  connected?: Set<string>;
  /** How many rows it has until it is unfolded. */
  atFirst: number;
  /** Columns that must have a row. */
  lit?: Set<string>;
  /** The one that no filter hides. */
  followed?: string;
  jobs: string[];
  /** By column. */
  formulas?: Map<string | undefined, Formula[]>;
}

export function tableCard(table: GraphTable, content: CardContent): Card {
  const [place, local] = splitName(table.name);
  const caption = place.slice(0, -1);
  const title = wrap(local, titleCells);
  const head = 2 * metrics.padding + metrics.caption + title.length * metrics.line;
  const { shown, folded } = pickColumns(content);
  const unfolded = content.rows !== undefined || content.filter !== undefined;

  const rows: Row[] = [];
  let top = head;
  const add = (row: Omit<Row, "top" | "height">, height = metrics.row + (row.label.length - 1) * metrics.rowLine) => {
    rows.push({ ...row, top, height });
    top += height;
  };
  for (const job of content.jobs) add({ kind: "job", name: job, label: wrap(shortJobName(job), rowCells) });
  if (unfolded && content.columns.length > 0) add({ kind: "filter", name: "", label: [""] }, metrics.filter);
  for (const column of shown) {
    // decimal(16,2) and struct<...> are told in full in the panel.
    add({
      kind: "column",
      name: column.name,
      label: wrap(column.name, rowCells),
      note: column.type?.split(/[(< ]/)[0]?.toLowerCase(),
      column,
    });
    const formulas = content.formulas?.get(column.name) ?? [];
    for (const { expression, edge } of formulas.slice(0, formula.most))
      add({ kind: "formula", name: expression, label: abridge(`= ${expression}`), edge });
    const rest = formulas.slice(formula.most);
    const name = rest.map(({ expression }) => expression).join("\n");
    if (rest[0]) add({ kind: "formula", name, label: [`… +${rest.length}`], edge: rest[0].edge });
  }
  if (folded > 0 || (unfolded && content.columns.length > 0)) add({ kind: "more", name: "", label: [""] });

  const width = Math.max(
    folded > 0 || unfolded ? 196 : 150,
    titleWidth(title),
    cells(caption) * cellWidth.note + 104,
    ...rows.map(rowWidth),
  );
  const height = rows.length > 0 ? top + metrics.foot : head;
  return { id: table.name, tone: toneOf(table.name), table, caption, title, rows, folded, head, width, height };
}

export function jobCard(id: string, job: string): Card {
  const title = wrap(shortJobName(job), jobCells);
  const head = 2 * metrics.padding + title.length * metrics.line;
  return {
    id,
    tone: "job",
    job,
    caption: "",
    title,
    rows: [],
    folded: 0,
    head,
    width: titleWidth(title),
    height: head,
  };
}

function abridge(expression: string): string[] {
  const lines = wrap(expression.slice(0, 400).replace(/\s+/g, " "), formula.cells, /(?<=[ (])|(?<=,)(?! )/);
  return lines.length > formula.lines ? [...lines.slice(0, formula.lines - 1), `${lines[formula.lines - 1]}…`] : lines;
}

function titleWidth(title: string[]): number {
  return Math.ceil(Math.max(...title.map(cells)) * cellWidth.title) + 52;
}

function rowWidth({ kind, label, note = "" }: Row): number {
  const icon = kind === "job" ? 10 : 0;
  const cell = kind === "formula" ? cellWidth.note : cellWidth.row;
  return Math.ceil(Math.max(...label.map(cells)) * cell + cells(note) * cellWidth.note) + icon + 38;
}

function pickColumns({ columns, connected, lit, followed, filter = "", atFirst, rows = atFirst }: CardContent) {
  const wanted = filter.trim().toLowerCase();
  const passes = ({ name, comment = "" }: Column) => `${name} ${comment}`.toLowerCase().includes(wanted);
  const matching = columns.filter((column) => passes(column) || column.name === followed);
  // A row that says "2 more" would save nothing.
  if (columns.length <= atFirst + 2) return { shown: matching, folded: 0 };
  const ranked = matching.toSorted((a, b) => Number(connected?.has(b.name) ?? 0) - Number(connected?.has(a.name) ?? 0));
  if (ranked.length <= rows + 2) return { shown: ranked, folded: 0 };
  const litBelow = ranked.slice(rows).filter(({ name }) => lit?.has(name));
  const shown = [...ranked.slice(0, rows), ...litBelow.slice(0, 40)];
  return { shown, folded: matching.length - shown.length };
}
