import type { GraphColumn as Column, Link } from "../graph/model";
import { groupBy } from "../lib/collections";

/**
 * The columns of a table that is declared nowhere come by name, which tangles their edges. They are put in the order of
 * the columns at the other end, outwards from the tables that have an order of their own.
 */
export function untangle(columns: Map<string, Column[]>, links: Link[]): Map<string, Column[]> {
  const ordered = new Map([...columns].filter(([, own]) => !isByName(own)));
  const [leaving, arriving] = [groupBy(links, (link) => link.from), groupBy(links, (link) => link.to)];
  for (const [table, own] of ordered) {
    for (const link of [...(arriving.get(table) ?? []), ...(leaving.get(table) ?? [])]) {
      const [near, far] = link.to === table ? (["to", "from"] as const) : (["from", "to"] as const);
      const other = columns.get(link[far]);
      if (!other || ordered.has(link[far])) continue;
      const rows = new Map(own.map(({ name }, row) => [name, row]));
      const ends = groupBy(link.columns, (edge) => edge[far]);
      const rowOf = ({ name }: Column) => {
        // Of several ends, the one of the same name is the plain copy.
        const names = ends.get(name)?.map((edge) => edge[near] ?? "") ?? [];
        return Math.min(own.length, ...(names.includes(name) ? [name] : names).map((end) => rows.get(end) ?? Infinity));
      };
      ordered.set(
        link[far],
        other.toSorted((a, b) => rowOf(a) - rowOf(b)),
      );
    }
  }
  return new Map([...columns, ...ordered]);
}

function isByName(columns: Column[]): boolean {
  return columns.every(({ name, type }, i) => !type && (i === 0 || columns[i - 1]!.name < name));
}
