import { type Params, urlWith } from "./router";

export const urls = {
  graph: (params: Params) => urlWith("/graph", params),
  column: (params: Params) => urlWith("/graph", { ...params, only: true }),
  impact: (params: Params) => urlWith("/impact", params),
  history: (params: Params) => urlWith("/history", params),
  tagged: (tag: string, filter?: string) => urlWith("/tagged", { tag, filter }),
  order: (params: Params) => urlWith("/order", params),
  path: (params: Params) => urlWith("/path", params),
  job: (id: string, step?: number) => urlWith("/job", { id, step }),
  statement: (id: string, file: string | undefined, line: number) => urlWith("/job", { id, file, line }),
  inside: (id: string, step?: number) => urlWith("/inside", { id, step }),
  jobs: (params: Params) => urlWith("/jobs", params),
  files: (params: Params) => urlWith("/files", params),
  database: (name: string) => urlWith("/database", { name }),
  flow: (from: string, to: string) => urlWith("/flow", { from, to }),
};

/** The lists that share the section "Jobs", each with its name among the words for navigation. */
export const jobLists = [
  ["/jobs", "jobs"],
  ["/routines", "routines"],
  ["/functions", "functions"],
  ["/files", "files"],
  ["/races", "races"],
] as const;
