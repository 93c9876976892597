import { arrivalAt, type Change, type EdgeRef, type GraphColumn } from "../graph/model";
import type { TagMark } from "../graph/types";
import { pathOf, shortJobName } from "../lib/names";
import { cells, wrap } from "../lib/text";
import type { Unfolding } from "./display";

export const rowMetrics = { row: 22, line: 15, filter: 30, formula: 19 };
export const cellWidth = { title: 7.8, row: 7.2, note: 6.6 };
const rowCells = 44;
const formula = { cells: 34, lines: 3, most: 3 };
const mostPinned = { open: 40, closed: 8 };
// The longest word for how a tag arrives, which stands in place of the type.
const arrivalCells = 8;
const mostFields = 8;

export interface Row {
  kind: "owner" | "job" | "routine" | "caller" | "filter" | "column" | "field" | "formula" | "more";
  /** Of a field, its path: addr.zip. */
  name: string;
  /** One line, or several for a long name. */
  label: string[];
  note?: string;
  column?: GraphColumn;
  change?: Change;
  /** How the chosen tag reaches it. */
  arrives?: TagMark["arrives"];
  /** The edge that a formula computes. */
  edge?: EdgeRef;
  /** From the top of the card. */
  top: number;
  height: number;
}

export interface Formula {
  expression: string;
  edge?: EdgeRef;
}

/** A line above the columns: an owner, a job that writes the table, or one that calls that job. */
export interface Credit {
  kind: "owner" | "job" | "routine" | "caller";
  name: string;
  label?: string;
}

export interface Content extends Unfolding {
  open: boolean;
  columns: GraphColumn[];
  connected?: Set<string>;
  /** How many rows it has until it is unfolded. */
  atFirst: number;
  /** It has a filter before it is unfolded. */
  searchable?: boolean;
  /** Columns and fields that have a row even in a closed card. */
  pinned: Set<string>;
  tagged?: TagMark[];
  /** The one that no filter hides. */
  followed?: string;
  credits: Credit[];
  /** Those that edges name, by column. */
  fields?: Map<string, Set<string>>;
  /** By the name of their row. */
  formulas?: Map<string, Formula[]>;
}

/** Whether edges end at a row, and a click follows it. */
export const isSpot = ({ kind }: Row) => kind === "column" || kind === "field";

/** The rows of a card whose head ends at `top`, and how many columns are folded away. */
export function rowsOf(content: Content, top: number): { rows: Row[]; folded: number } {
  const { shown, folded } = pickColumns(content);
  const unfolded = content.open && (content.rows !== undefined || content.filter !== undefined);
  const rows: Row[] = [];
  function add(row: Omit<Row, "top" | "height">) {
    const first = row.kind === "filter" || row.kind === "formula" ? rowMetrics[row.kind] : rowMetrics.row;
    const height = first + (row.label.length - 1) * rowMetrics.line;
    rows.push({ ...row, top, height });
    top += height;
  }
  function addSpot(row: Omit<Row, "top" | "height">) {
    add({ ...row, arrives: arrivalAt(content, row.name) });
    const constant = content.formulas && row.column?.formula ? [{ expression: row.column.formula }] : [];
    const formulas: Formula[] = content.formulas?.get(row.name) ?? constant;
    for (const { expression, edge } of formulas.slice(0, formula.most))
      add({ kind: "formula", name: expression, label: abridge(`= ${expression}`), edge });
    const rest = formulas.slice(formula.most);
    const name = rest.map(({ expression }) => expression).join("\n");
    if (rest[0]) add({ kind: "formula", name, label: [`… +${rest.length}`], edge: rest[0].edge });
  }

  for (const { kind, name, label = kind === "owner" ? name : shortJobName(name) } of content.credits)
    add({ kind, name, label: wrap(label, rowCells) });
  if ((unfolded || (content.open && content.searchable)) && content.columns.length > 0)
    add({ kind: "filter", name: "", label: [""] });
  for (const column of shown) {
    // decimal(16,2) and struct<...> are told in full in the panel.
    const note = column.type?.split(/[(< ]/)[0]?.toLowerCase();
    addSpot({
      kind: "column",
      name: column.name,
      label: wrap(column.name, rowCells),
      note,
      column,
      change: column.change,
    });
    const fields = [...(content.fields?.get(column.name) ?? [])].sort();
    const wanted = (field: string, i: number) =>
      content.pinned.has(pathOf(column.name, field)) || (content.open && (unfolded || i < mostFields));
    for (const field of fields.filter(wanted))
      addSpot({ kind: "field", name: pathOf(column.name, field), label: wrap(`.${field}`, rowCells) });
  }
  if (folded > 0 || (unfolded && content.columns.length > 0)) add({ kind: "more", name: "", label: [""] });
  return { rows, folded };
}

export function rowWidth({ kind, label, note = "", arrives, change }: Row): number {
  const inset = kind === "column" ? 0 : kind === "caller" ? 24 : 12;
  const cell = kind === "formula" ? cellWidth.note : cellWidth.row;
  const marks = (arrives ? 18 + Math.max(0, arrivalCells - cells(note)) * cellWidth.note : 0) + (change ? 20 : 0);
  return Math.ceil(Math.max(...label.map(cells)) * cell + cells(note) * cellWidth.note) + inset + marks + 38;
}

function abridge(expression: string): string[] {
  const lines = wrap(expression.slice(0, 400).replace(/\s+/g, " "), formula.cells, /(?<=[ (])|(?<=,)(?! )/);
  return lines.length > formula.lines ? [...lines.slice(0, formula.lines - 1), `${lines[formula.lines - 1]}…`] : lines;
}

function pickColumns({ open, columns, connected, pinned, followed, filter = "", atFirst, rows = atFirst }: Content) {
  if (!open) {
    const lit = columns.filter(({ name }) => pinned.has(name));
    const shown = lit.filter(({ name }, i) => i < mostPinned.closed || name === followed);
    return { shown, folded: lit.length - shown.length };
  }
  const wanted = filter.trim().toLowerCase();
  const passes = ({ name, comment = "" }: GraphColumn) => `${name} ${comment}`.toLowerCase().includes(wanted);
  const matching = columns.filter((column) => passes(column) || column.name === followed);
  // A row that says "2 more" would save nothing.
  if (columns.length <= atFirst + 2) return { shown: matching, folded: 0 };
  const ranked = matching.toSorted((a, b) => Number(connected?.has(b.name) ?? 0) - Number(connected?.has(a.name) ?? 0));
  if (ranked.length <= rows + 2) return { shown: ranked, folded: 0 };
  const pinnedBelow = ranked.slice(rows).filter(({ name }) => pinned.has(name));
  const shown = [
    ...ranked.slice(0, rows),
    ...pinnedBelow.filter(({ name }, i) => i < mostPinned.open || name === followed),
  ];
  return { shown, folded: matching.length - shown.length };
}
