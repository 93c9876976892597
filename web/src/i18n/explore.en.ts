import { counted, steps } from "./english";

export const explore = {
  toolbar: {
    direction: "Direction",
    both: "Both",
    depth: "Depth",
    all: "All",
    detail: "Detail",
    tables: "Tables",
    columns: "Columns",
    jobs: "Jobs",
    jobsHint: "Show the jobs that write each table",
    indirect: "Indirect",
    indirectHint: "Also follow columns that only join, filter, group, sort or partition",
    tag: "Tag",
    noTag: "None",
    hide: "Hide",
    hideExample: "tmp_*, *_bak  ↵",
    hideHint: "Parts of names, or patterns with *, separated by commas. Edges bridge over the hidden tables.",
  },
  dates: {
    toggle: "Dates",
    hint: "Draw the graph of an earlier day, or mark what changed between two",
    asOf: "As of",
    since: "Changes since",
    noHistory: "This store has no history yet.",
    at: (date: string) => `The graph as of ${date}. SQL, tags and details are today's.`,
    between: (since: string, asOf: string | undefined, added: number, removed: number, changed: number) =>
      `From ${since} to ${asOf ?? "now"}: ${counted("edge")(added)} added, ${removed} removed, ${changed} changed. SQL, tags and details are today's.`,
  },
  path: {
    title: "The path between two tables",
    from: "From table",
    to: "To table",
    swap: "Swap",
    choose: "Choose both ends above to see the shortest way that data takes between them.",
    found: (n: number) => `The shortest path has ${steps(n)}.`,
    reversed: (n: number) => `Data flows the other way, in ${steps(n)}.`,
    cycle: "Data flows back too, so some of these tables lie on a cycle.",
    none: "No path joins these tables",
    noneAdvice: "Neither feeds the other. Choose another table, or look in the gaps for a job that could not be read.",
  },
};
