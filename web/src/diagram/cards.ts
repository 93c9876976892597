import type { GraphTable } from "../graph/model";
import { shortJobName, splitName, type Tone, toneOf } from "../lib/names";
import { cells, wrap } from "../lib/text";
import { cellWidth, type Content, type Row, rowsOf, rowWidth } from "./rows";

/** Cards are set in a monospaced font, so their sizes are known before they are drawn. Card.css agrees with these. */
export const metrics = { caption: 16, line: 17, padding: 7, listed: 24, foot: 4 };
const titleCells = 34;
const listedCells = 44;
const jobCells = 28;

export interface Card {
  id: string;
  tone: Tone | "part";
  table?: GraphTable;
  job?: string;
  /** The job is a routine. */
  routine?: boolean;
  caption: string;
  title: string[];
  rows: Row[];
  /** Undefined if it has no columns to show. */
  open?: boolean;
  /** How many columns it has. */
  columns: number;
  /** How many that pass the filter have no row. */
  folded: number;
  /** It is a line in the list of a closed box of this group. */
  listed?: string;
  head: number;
  width: number;
  height: number;
}

export function tableCard(table: GraphTable, caption: string, content: Content, listed?: string): Card {
  const [, local] = splitName(table.name);
  const title = wrap(local, listed ? listedCells : titleCells);
  const head =
    title.length * metrics.line + (listed ? metrics.listed - metrics.line : 2 * metrics.padding + metrics.caption);
  const { rows, folded } = rowsOf(content, head);
  const columns = content.columns.length;
  const open = columns > 0 && !listed ? content.open : undefined;

  const marks = (table.tagged ? 20 : 0) + (table.gaps ? 18 : 0) + (table.change ? 22 : 0);
  const opener = open === undefined ? 0 : 34;
  const width = Math.max(
    rows.some(({ kind }) => kind === "more" || kind === "filter") ? 196 : 150,
    listed ? widest(title) * cellWidth.row + 60 + marks + unseenWidth(table) : titleWidth(title) + opener,
    listed
      ? 0
      : cells(caption) * cellWidth.note + (table.part ? 136 : table.kind === "table" ? 56 : 100) + marks + opener,
    ...rows.map((row) => rowWidth(row) + (listed ? 22 : 0)),
  );
  const last = rows.at(-1);
  const height = last ? last.top + last.height + metrics.foot : head;
  const tone = table.part ? "part" : toneOf(table.name);
  return {
    id: table.name,
    tone,
    table,
    caption,
    title,
    rows,
    open,
    columns,
    folded,
    listed,
    head,
    width: Math.ceil(width),
    height,
  };
}

export function jobCard(id: string, job: string, routine?: string): Card {
  const title = wrap(routine ? splitName(routine)[1] : shortJobName(job), jobCells);
  const head = 2 * metrics.padding + title.length * metrics.line;
  const size = { head, width: titleWidth(title), height: head };
  return {
    id,
    tone: "job",
    job,
    routine: Boolean(routine),
    caption: "",
    title,
    rows: [],
    columns: 0,
    folded: 0,
    ...size,
  };
}

const widest = (lines: string[]) => Math.max(...lines.map(cells));
const titleWidth = (title: string[]) => Math.ceil(widest(title) * cellWidth.title) + 52;

/** A line in a list has its counts of unseen neighbours within it. */
function unseenWidth({ unseen = {} }: GraphTable): number {
  return Object.values(unseen).reduce((width, count) => width + (count ? 26 + `${count}`.length * 8 : 0), 0);
}
