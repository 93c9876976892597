import type { GraphTable } from "../graph/model";
import { counted, number, statements, tables } from "./english";

const parts = { cte: "CTE", subquery: "Subquery", temporary: "Temporary", variable: "Variable" };

export const diagram = {
  graph: {
    label: "Lineage graph",
    bundle: "Bundle",
    bundleHint: "Draw one curve for each pair of tables until a column is chosen",
    group: "Group",
    groupings: { none: "None", database: "By database", layer: "By layer", owner: "By owner" },
    columnsOf: counted("column"),
    kindOf: ({ kind, part }: GraphTable, name: string) =>
      part ? `${parts[part.kind]} · line ${part.line}` : kind === "table" ? "" : name,
    holdsTag: "Holds the tag",
    arrives: { tagged: "tagged", copy: "copy", derived: "derived", masked: "masked" },
    tagged: (tag: string, n: number) =>
      n === 0
        ? `No table here holds the tag ${tag}.`
        : `${tables(n)} here ${n === 1 ? "holds" : "hold"} the tag ${tag}.`,
    doubts: (n: number) => `${counted("doubt")(n)} could hide other uses.`,
    seeDoubts: "See why",
    ownedBy: (owners: string) => `Owned by ${owners}`,
    calledBy: (job: string) => `Called by ${job}`,
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    actualSize: "Actual size",
    fit: "Fit to window",
    grow: {
      upstream: (n: number) => `Show more upstream: ${tables(n)} hidden`,
      downstream: (n: number) => `Show more downstream: ${tables(n)} hidden`,
    },
    moreColumns: (n: number) => `${number(n)} more`,
    fewerColumns: "Fold",
    following: "Following",
    whatBreaks: "What depends on it",
    pathOnly: "Only its path",
    inContext: "Whole tables",
    noColumn: (table: string, column: string) => `${table} has no column ${column}. Click a column to follow it.`,
    columnAlone: "No known job takes this column from another table, or to one.",
    shapes: (n: number) => `It also joins, filters or groups the rows of ${tables(n)}.`,
    queried: (n: number) =>
      `${statements(n)} ${n === 1 ? "reads it and writes" : "read it and write"} nothing from it.`,
    addIndirect: "Include those",
    stopFollowing: "Stop following",
    truncated: (n: number) => `Only the nearest ${tables(n)} are drawn.`,
    listAll: "List them all",
    hidden: (n: number) => `${tables(n)} hidden and bridged.`,
    unhide: "Show all",
    alone: "No known job takes data from another table to this one, or from it to another.",
  },
  legend: {
    title: "Legend",
    warehouse: "Warehouse",
    database: "Database",
    analytic: "Analytic database",
    stream: "Stream",
    file: "Files",
    part: "CTE, subquery, temporary table or variable",
    value: "Values flow",
    bundle: "Several edges; the wider, the more",
    call: "Calls a routine",
    gaps: "Has gaps",
    unseen: "Tables upstream and downstream that are not drawn",
    added: "Added",
    removed: "Removed",
    changed: "Partly added or removed",
    indirect: "Joins, filters, groups or sorts",
    returning: "Closes a cycle",
    bridged: "Passes through hidden tables",
    help: "Click a column to follow it, an edge for its SQL, a table for its details. Double-click a table to centre on it. Drag to pan, scroll to zoom. The arrow keys move along edges, and with Shift they open an edge's SQL.",
  },
  exports: {
    title: "Export",
    png: "Picture",
    svg: "Drawing that scales",
    csv: "Edges, for a spreadsheet",
    json: "Tables and edges",
  },
};
