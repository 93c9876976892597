import {
  drawnEdges,
  type Graph,
  type GraphColumn,
  type GraphTable,
  type Hop,
  isCarriedOver,
  type Link,
  rowAt,
} from "../graph/model";
import type { Trail } from "../graph/trail";
import { groupBy, keyOf, uniqueBy } from "../lib/collections";
import { pathOf } from "../lib/names";
import { type Card, tableCard } from "./cards";
import { untangle } from "./columnOrder";
import type { Display, Look } from "./display";
import { databaseOf, groupId, groupOf, shortener } from "./groups";
import { creditsOf, withJobCards } from "./jobs";
import { rank } from "./ranks";
import type { Content, Formula } from "./rows";
import { type Stack, stack } from "./stacks";

/** Joins two cards, on behalf of a link or of a call. */
export interface Connector extends Hop {
  link: Link;
  call?: boolean;
}

/** What is to be drawn, in layers, before it is placed within them. */
export interface Sketch {
  stacks: Stack[];
  connectors: Connector[];
  display: Display;
  bundled: boolean;
  trail?: Trail;
}

interface Emphasis extends Look {
  focus?: string;
  trail?: Trail;
}

// A card has a row for each connected column, within these bounds.
const rowRange = { roomy: [14, 30], usual: [6, 16], crowded: [4, 8], bundled: [14, 14] } as const;
const mostUnsearchable = 30;

export function sketch(graph: Graph, display: Display, emphasis: Emphasis): Sketch {
  const { focus, grouping, unfolded, bundled, trail } = emphasis;
  const shorten = shortener(graph.tables.map((table) => table.name));
  const contentOf = contents(graph, display, emphasis);
  const tables = graph.tables.map((table) => ({
    id: table.name,
    group: table.name === focus ? undefined : groupOf(table, grouping),
    table,
  }));
  const { jobs, connectors } = withJobCards(graph, display.jobs && !display.columns);
  const layers = rank([...tables, ...jobs], connectors);

  // A box holds tables of one layer, so it never suggests a path that they do not have.
  const boxes = groupBy(tables, ({ id, group }) => (group === undefined ? id : keyOf(group, `${layers.get(id)}`)));
  const stacks = [...boxes].map(([id, members]) => {
    const { group, id: first } = members[0]!;
    const boxed = group !== undefined && members.length > 1;
    const unfolding = boxed ? unfolded.get(groupId(group)) : undefined;
    const listed = boxed && !unfolding?.open ? group : undefined;
    const cards = members.map(({ table }): Card => {
      const content = contentOf(table);
      return tableCard(
        table,
        shorten(databaseOf(table.name)),
        listed ? { ...content, open: false, credits: [] } : content,
        listed,
      );
    });
    const isPinned = ({ id, table }: Card) => Boolean(trail?.columns.has(id) || table?.tagged || table?.change);
    return stack(
      cards,
      layers.get(first)!,
      boxed ? { ...unfolding, id, group, title: shorten(group), isPinned } : undefined,
    );
  });
  return {
    stacks: [...stacks, ...jobs.map((job) => stack([job], layers.get(job.id)!))],
    connectors,
    display,
    bundled,
    trail,
  };
}

/** Decides what each table's card holds. */
function contents(graph: Graph, display: Display, { focus, trail, unfolded, bundled }: Emphasis) {
  const ends = endsOf(graph.links, display);
  // Tables that a followed column brings in leave the rows of the others alone, so the clicked row does not move.
  const resident = new Set(graph.tables.filter((table) => !table.visiting).map((table) => table.name));
  const amongResidents = graph.links.filter((link) => resident.has(link.from) && resident.has(link.to));
  const endsAtFirst = resident.size < graph.tables.length ? endsOf(amongResidents, display) : ends;
  const incoming = groupBy(graph.links, (link) => link.to);
  const columnsAtFirst = untangle(
    new Map(graph.tables.map((table) => [table.name, display.columns ? columnsOf(table, ends.get(table.name)) : []])),
    amongResidents,
  );
  const columns = untangle(columnsAtFirst, graph.links);
  const credits = creditsOf(graph, display);

  return (table: GraphTable): Content => {
    const { name, visiting, tagged } = table;
    const connected = new Set((visiting ? ends : endsAtFirst).get(name)?.keys());
    const roomy = name === focus || resident.size <= 6;
    const [least, most] = rowRange[bundled ? "bundled" : roomy ? "roomy" : resident.size <= 30 ? "usual" : "crowded"];
    const own = (visiting ? columns : columnsAtFirst).get(name) ?? [];
    const changed = own.filter(({ change }) => change).map((column) => column.name);
    const followed = trail?.start.table === name ? trail.start : undefined;
    const fields = new Map(ends.get(name));
    for (const { column, field } of [...(followed ? [followed] : []), ...(tagged ?? [])]) {
      if (field) fields.set(column, new Set(fields.get(column)).add(field));
    }
    return {
      columns: own,
      fields,
      formulas: display.formulas ? formulasOf(incoming.get(name) ?? []) : undefined,
      connected,
      pinned: new Set([
        ...(trail?.columns.get(name) ?? []),
        ...(tagged ?? []).flatMap(({ column, field }) => [column, pathOf(column, field)]),
        ...changed,
      ]),
      tagged,
      followed: followed?.column,
      credits: credits(table),
      atFirst: Math.max(least, Math.min(connected.size, most)),
      searchable: name === focus && own.length > mostUnsearchable,
      ...unfolded.get(name),
      open: unfolded.get(name)?.open ?? (!bundled || name === focus),
    };
  };
}

/** The columns at which edges end in each table, each with the fields that they name. */
function endsOf(links: Link[], display: Display): Map<string, Map<string, Set<string>>> {
  const ends = new Map<string, Map<string, Set<string>>>();
  function add(table: string, column: string, field?: string) {
    const columns = ends.get(table) ?? ends.set(table, new Map()).get(table)!;
    const fields = columns.get(column) ?? columns.set(column, new Set()).get(column)!;
    if (field) fields.add(field);
  }
  for (const link of links) {
    for (const edge of drawnEdges(link, display).filter((each) => !isCarriedOver(link, each))) {
      add(link.from, edge.from, edge.fromField);
      if (edge.to) add(link.to, edge.to, edge.toField);
    }
  }
  return ends;
}

function formulasOf(links: Link[]): Map<string, Formula[]> {
  const formulas = links.flatMap(({ from, to, columns }) =>
    columns
      .filter((edge) => edge.expression && edge.to && edge.kind !== "identity")
      .map((edge) => ({
        row: rowAt(edge, "to"),
        expression: edge.expression!,
        edge: { from, to, fromColumn: edge.from, toColumn: edge.to },
      })),
  );
  return groupBy(
    uniqueBy(formulas, ({ row, expression }) => keyOf(row, expression)),
    ({ row }) => row,
  );
}

function columnsOf({ columns = [], tagged = [] }: GraphTable, ends = new Map<string, unknown>()): GraphColumn[] {
  const declared = new Set(columns.map(({ name }) => name));
  return [
    ...columns,
    ...[...new Set([...ends.keys(), ...tagged.map(({ column }) => column)])]
      .filter((name) => !declared.has(name))
      .sort()
      .map((name) => ({ name })),
  ];
}
