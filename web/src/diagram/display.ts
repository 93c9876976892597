import { oneOf, update } from "../app/router";
import { drawnEdges, type Graph } from "../graph/model";
import { sum } from "../lib/collections";
import { bestGrouping, type Grouping, groupings } from "./groups";

/** What a view asks to have drawn. */
export interface Display {
  columns: boolean;
  jobs: boolean;
  indirect: boolean;
  /** Each computed column has its expression under it. */
  formulas?: boolean;
  /** The graph is one column's path, all of which is wanted however large it is. */
  whole?: boolean;
}

/** What the user did to a card, or to the boxes of a group. */
export interface Unfolding {
  open?: boolean;
  rows?: number;
  filter?: string;
}

/** How a graph is thinned out. It stands in the URL, and what does not is decided by the size of the graph. */
export interface Look {
  /** One curve stands for all column edges between two tables, and cards are closed until they are opened. */
  bundled: boolean;
  grouping: Grouping;
  unfolded: ReadonlyMap<string, Unfolding>;
}

const mostPlain = { tables: 12, strands: 120, ungrouped: 24 };

export const lookParams = ["bundle", "group", "open", "shut", "rows", "find"];

export function readLook(params: URLSearchParams, graph: Graph, display: Display): Look {
  // What a followed column brings in must not change the look under the pointer.
  const resident = new Set(graph.tables.filter((table) => !table.visiting).map((table) => table.name));
  const links = graph.links.filter(({ from, to }) => resident.has(from) && resident.has(to));
  const strands = sum(links.map((link) => drawnEdges(link, display).length));
  const dense = resident.size > mostPlain.tables || (strands > mostPlain.strands && links.length > 2);
  const jobCards = display.jobs && !display.columns;
  const crowded = resident.size > mostPlain.ungrouped && !jobCards && !graph.tables.some((table) => table.part);
  const bundle = params.get("bundle");
  return {
    bundled: display.columns && !display.whole && (bundle === null ? dense : bundle !== "0"),
    grouping: display.whole
      ? "none"
      : (oneOf(params.get("group"), groupings) ?? (crowded ? bestGrouping([...resident]) : "none")),
    unfolded: readUnfolded(params),
  };
}

// Rows stand as "30:dw.sales", and a filter as "amount:dw.sales".
function readUnfolded(params: URLSearchParams): Map<string, Unfolding> {
  const unfolded = new Map<string, Unfolding>();
  const note = (id: string, unfolding: Unfolding) => unfolded.set(id, { ...unfolded.get(id), ...unfolding });
  const pairs = (name: string) => params.getAll(name).map((pair) => /^([^:]*):?(.*)$/s.exec(pair)!.slice(1));
  for (const id of params.getAll("open")) note(id, { open: true });
  for (const id of params.getAll("shut")) note(id, { open: false });
  for (const [rows, id = ""] of pairs("rows")) note(id, { rows: Number(rows) || undefined });
  for (const [filter = "", id = ""] of pairs("find")) note(id, { filter: filter.replaceAll("%3A", ":") });
  return unfolded;
}

export function unfold(changes: Record<string, Unfolding>) {
  const all = [...new Map([...readUnfolded(new URLSearchParams(location.search)), ...Object.entries(changes)])];
  const ids = (open: boolean) => all.filter(([, unfolding]) => unfolding.open === open).map(([id]) => id);
  const rows = all.flatMap(([id, own]) => (own.rows ? [`${own.rows}:${id}`] : []));
  const find = all.flatMap(([id, { filter }]) => (filter ? [`${filter.replaceAll(":", "%3A")}:${id}`] : []));
  update({ open: ids(true), shut: ids(false), rows, find }, { replace: true });
}
