import type { GraphTable } from "../graph/model";
import { groupBy } from "../lib/collections";
import { splitName } from "../lib/names";

export const groupings = ["none", "database", "layer", "owner"] as const;
export type Grouping = (typeof groupings)[number];

export const databaseOf = (name: string) => splitName(name)[0].slice(0, -1);

// The words with which warehouses begin the names of a layer's tables.
const layerWord =
  /^(ods|dwd|dwm|dws|dwt|dwb|dw|dim|ads|app|dm|rpt|raw|src|stg|base|int|fct|fact|mart|agg|tmp|temp|bronze|silver|gold)(?=_)/i;

/** A table whose name tells no layer is in that of its database. */
const layerOf = (name: string) =>
  layerWord.exec(splitName(name)[1])?.[0].toLowerCase().concat("_*") ?? databaseOf(name);

/** The name of a table's group, if it is in one. */
export function groupOf({ name, owners, part }: GraphTable, grouping: Grouping): string | undefined {
  if (grouping === "none" || part) return undefined;
  return (
    (grouping === "owner" ? owners?.join(", ") : grouping === "layer" ? layerOf(name) : databaseOf(name)) || undefined
  );
}

/** By database, unless most tables share one and their names tell layers apart. */
export function bestGrouping(names: string[]): Grouping {
  const largest = (keyOf: (name: string) => string) =>
    Math.max(...[...groupBy(names, keyOf).values()].map((members) => members.length));
  return largest(databaseOf) > 0.6 * names.length && largest(layerOf) < largest(databaseOf) ? "layer" : "database";
}

/** Under which a group's boxes are opened and closed. No table has such a name. */
export const groupId = (group: string) => `[${group}]`;

const longestDatabase = 24;

/** Leaves out of a long database's name the catalog that most of its system's tables have: snowflake:….mart. */
export function shortener(names: string[]): (database: string) => string {
  const partsOf = (database: string) => /^([^:]+:)(.+)(\.[^.]+)$/.exec(database)?.slice(1) ?? [];
  const catalogs = groupBy(names.map(databaseOf).map(partsOf), ([system, catalog]) => `${system}${catalog}`);
  const rarestFirst = [...catalogs.values()].sort((a, b) => a.length - b.length);
  const usual = new Map(rarestFirst.map(([parts]) => [parts![0], parts![1]]));
  return (database) => {
    const [system, catalog, schema] = partsOf(database);
    return system && usual.get(system) === catalog && database.length > longestDatabase
      ? `${system}…${schema}`
      : database;
  };
}
