import { counted } from "./english";

const some = (names: string[]) =>
  names.slice(0, 2).join(", ") + (names.length > 2 ? ` and ${names.length - 2} more` : "");

export const playground = {
  playground: {
    editor: "SQL",
    placeholder: "Paste or type SQL",
    dialect: "Dialect",
    automatic: "Automatic",
    schemas: "Known schemas",
    schemasHint: "Take the columns of tables that the text does not declare from the store",
    samples: "Samples",
    sample: {
      hive: "A CTE, an aggregate and a view",
      spark: "MERGE from a temporary view",
      flink: "A tumbling window over a topic",
      odps: "One scan, two inserts",
      trino: "UNNEST and a window function",
    },
    tooLong: "This text is too long for a link to carry. It stays in this tab.",
    notStored: "Nothing here is stored",
    nothing: "No lineage yet",
    nothingAdvice: "Type a statement that reads a table, such as a SELECT or an INSERT, or take a sample.",
  },
  parts: {
    toggle: "Inside",
    hint: "Draw CTEs, subqueries, temporary tables and variables",
    closed: (names: string[]) => `The way to ${some(names)} could not be retraced, so its edges are drawn folded.`,
    skipping: (names: string[]) => `Some edges into ${some(names)} are drawn folded.`,
    gaps: (n: number) => `This job has ${counted("gap")(n)}, so some edges may be missing.`,
    seeGaps: "See why",
    step: "Step",
    allSteps: "All",
    noSteps: "This job writes no table",
    noStepsAdvice: "Its page lists what it reads and declares.",
    statements: "Statements",
  },
};
