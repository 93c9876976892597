import type { ColumnEdge } from "../api/types";
import { groupBy, keyOf } from "../lib/collections";
import { pathOf } from "../lib/names";
import {
  allColumns,
  type ColumnRef,
  type Direction,
  directions,
  type Graph,
  type Hop,
  isValue,
  type Link,
} from "./model";

/** Everything drawn that feeds one column, and that it feeds. It is lit as the pointer moves, so it asks no server. */
export interface Trail {
  start: ColumnRef;
  /** The columns reached in each table. */
  columns: Map<string, Set<string>>;
  /** The edges followed, by `strandKey`. */
  strands: Set<string>;
}

// The choice of a table's rows. Downstream it shapes every column.
const rows = "";

const mostFields = 8;

/** With no column edge, the key of a link that has none, such as that of a count(*). */
export function strandKey(link: Hop, edge?: Pick<ColumnEdge, "from" | "to" | "fromField" | "toField">): string {
  return keyOf(link.from, edge?.from, edge?.fromField, link.to, edge?.to, edge?.toField);
}

export function follow(links: Link[], start: ColumnRef, indirect: boolean): Trail {
  const trail: Trail = { start, columns: new Map(), strands: new Set() };
  const light = (table: string, column: string) =>
    trail.columns.set(table, (trail.columns.get(table) ?? new Set<string>()).add(column));

  for (const direction of directions) {
    const upstream = direction === "upstream";
    const leaving = groupBy(links, (link) => (upstream ? link.to : link.from));
    const reached = new Map<string, ColumnRef>();
    const reach = (part: ColumnRef) => reached.set(keyOf(part.table, part.column, part.field), part);
    reach(start);
    for (const part of reached.values()) {
      light(part.table, part.column);
      for (const link of leaving.get(part.table) ?? []) {
        const table = upstream ? link.from : link.to;
        const countsRows = link.columns.length === 0;
        if (indirect && table !== part.table && (part.column === rows || (upstream && countsRows))) {
          if (countsRows) trail.strands.add(strandKey(link));
          reach({ table, column: rows });
        }
        for (const edge of link.columns) {
          const landing = indirect || isValue(edge) ? cross(edge, part, direction) : undefined;
          if (!landing) continue;
          trail.strands.add(strandKey(link, edge));
          light(link.from, edge.from);
          light(link.to, edge.to ?? rows);
          reach({ table, ...landing });
        }
      }
    }
  }
  return trail;
}

/** A graph of nothing but the tables, columns and edges of a trail. */
export function narrow({ tables, links }: Graph, trail: Trail): Graph {
  return {
    tables: tables.flatMap(({ columns = [], ...table }) => {
      const lit = trail.columns.get(table.name);
      return lit ? [{ ...table, unseen: undefined, columns: columns.filter(({ name }) => lit.has(name)) }] : [];
    }),
    links: links
      .map((link) => ({ ...link, columns: link.columns.filter((edge) => trail.strands.has(strandKey(link, edge))) }))
      .filter((link) => link.columns.length > 0 || trail.strands.has(strandKey(link))),
  };
}

/** The column and field at the far end of an edge, if the edge carries these. */
function cross(edge: ColumnEdge, { column, field = "" }: ColumnRef, direction: Direction) {
  const ends = [
    [edge.from, edge.fromField ?? ""],
    [edge.to ?? rows, edge.toField ?? ""],
  ] as const;
  const [[near, nearField], [far, farField]] = direction === "upstream" ? [ends[1], ends[0]] : ends;
  if (column === rows && direction === "upstream") return near === rows ? { column: far, field: farField } : undefined;
  if (near === allColumns && far === allColumns) return { column, field };
  if (near === rows || near === allColumns || column === rows) return { column: far, field: farField };
  if (near !== column || !(isWithin(field, nearField) || isWithin(nearField, field))) return undefined;
  const passes = far !== allColumns && (edge.keepsFields || edge.kind === "identity");
  const inner = pathOf(farField, passes ? field.slice(nearField.length).replace(/^\./, "") : "");
  return { column: far, field: inner.split(".").length < mostFields ? inner : farField };
}

function isWithin(inner: string, outer: string): boolean {
  return outer === "" || inner === outer || inner.startsWith(`${outer}.`);
}
