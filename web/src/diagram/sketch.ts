import type { Column } from "../api/types";
import { type Graph, type GraphTable, type Hop, hopKey, isCarriedOver, isValue, type Link } from "../graph/model";
import type { Trail } from "../graph/trail";
import { groupBy, keyOf, uniqueBy } from "../lib/collections";
import { type Card, type Formula, jobCard, tableCard, type Unfolding } from "./cards";
import { untangle } from "./columnOrder";

export interface Display {
  columns: boolean;
  jobs: boolean;
  indirect: boolean;
  /** Each computed column has its expression under it. */
  formulas?: boolean;
}

/** Joins two cards, on behalf of a link. */
export interface Connector extends Hop {
  link: Link;
}

/** What is to be drawn, before it is placed. */
export interface Sketch {
  cards: Card[];
  connectors: Connector[];
  display: Display;
}

interface Emphasis {
  focus?: string;
  trail?: Trail;
  unfolded: ReadonlyMap<string, Unfolding>;
}

// A card has a row for each connected column, within these bounds.
const rowRange = { roomy: [14, 30], usual: [6, 16], crowded: [4, 8] } as const;

export function sketch(graph: Graph, display: Display, { focus, trail, unfolded }: Emphasis): Sketch {
  const connected = connectedColumns(display.columns ? graph.links : [], display.indirect);
  // Tables that a followed column brings in leave the rows of the others alone, so the clicked row does not move.
  const resident = new Set(graph.tables.filter((table) => !table.visiting).map((table) => table.name));
  const amongResidents = graph.links.filter((link) => resident.has(link.from) && resident.has(link.to));
  const connectedAtFirst = connectedColumns(display.columns ? amongResidents : [], display.indirect);
  const incoming = groupBy(graph.links, (link) => link.to);
  const writers = (table: string) => [...new Set(incoming.get(table)?.flatMap((link) => link.jobs))];
  const columnsAtFirst = untangle(
    new Map(
      graph.tables.map((table) => [table.name, display.columns ? columnsOf(table, connected.get(table.name)) : []]),
    ),
    amongResidents,
  );
  const columns = untangle(columnsAtFirst, graph.links);

  const cards = graph.tables.map((table) => {
    const unfolding = unfolded.get(table.name);
    const first = (table.visiting ? connected : connectedAtFirst).get(table.name);
    const [least, most] =
      table.name === focus || resident.size <= 6
        ? rowRange.roomy
        : resident.size <= 30
          ? rowRange.usual
          : rowRange.crowded;
    const card = {
      columns: (table.visiting ? columns : columnsAtFirst).get(table.name) ?? [],
      formulas: display.formulas ? formulasOf(incoming.get(table.name) ?? []) : undefined,
      connected: first,
      lit: trail?.columns.get(table.name),
      followed: trail?.start.table === table.name ? trail.start.column : undefined,
      // Column edges cannot pass through a job's card, so beside columns a job is a row of the table that it writes.
      jobs: display.jobs && display.columns ? writers(table.name) : [],
      atFirst: Math.max(least, Math.min(first?.size ?? 0, most)),
    };
    return tableCard(table, { ...card, ...unfolding });
  });
  const direct = (link: Link) => ({ from: link.from, to: link.to, link });
  if (!display.jobs || display.columns) return { cards, connectors: graph.links.map(direct), display };

  // A job has a card for each table that it writes: one card for all would join every read to every write.
  const jobId = (job: string, target: string) => keyOf("job", job, target);
  const jobs = graph.tables.flatMap(({ name }) => writers(name).map((job) => jobCard(jobId(job, name), job)));
  const connectors = graph.links.flatMap((link) =>
    link.jobs.length === 0
      ? [direct(link)]
      : link.jobs.flatMap((job) => [
          { from: link.from, to: jobId(job, link.to), link },
          { from: jobId(job, link.to), to: link.to, link },
        ]),
  );
  return { cards: [...cards, ...jobs], connectors: uniqueBy(connectors, hopKey), display };
}

function connectedColumns(links: Link[], indirect: boolean): Map<string, Set<string>> {
  const connected = new Map<string, Set<string>>();
  const add = (table: string, column: string) =>
    connected.set(table, (connected.get(table) ?? new Set<string>()).add(column));
  for (const link of links) {
    for (const edge of link.columns.filter((each) => indirect || isValue(each))) {
      if (isCarriedOver(link, edge)) continue;
      add(link.from, edge.from);
      if (edge.to) add(link.to, edge.to);
    }
  }
  return connected;
}

function formulasOf(links: Link[]): Map<string | undefined, Formula[]> {
  const formulas = links.flatMap(({ from, to, columns }) =>
    columns
      .filter((edge) => isValue(edge) && edge.kind !== "identity")
      .flatMap(({ expression, from: fromColumn, to: toColumn }) =>
        expression ? [{ expression, edge: { from, to, fromColumn, toColumn } }] : [],
      ),
  );
  const distinct = uniqueBy(formulas, ({ expression, edge }) => keyOf(edge.toColumn, expression));
  return groupBy(distinct, ({ edge }) => edge.toColumn);
}

function columnsOf({ columns = [] }: GraphTable, connected: Set<string> = new Set()): Column[] {
  return uniqueBy([...columns, ...[...connected].map((name) => ({ name }))], (column) => column.name);
}
