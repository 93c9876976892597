import { type Params, urlWith } from "./router";

export const urls = {
  graph: (params: Params) => urlWith("/graph", params),
  column: (params: Params) => urlWith("/graph", { ...params, only: true }),
  impact: (params: Params) => urlWith("/impact", params),
  path: (params: Params) => urlWith("/path", params),
  job: (id: string, step?: number) => urlWith("/job", { id, step }),
  statement: (id: string, file: string | undefined, line: number) => urlWith("/job", { id, file, line }),
  jobs: (params: Params) => urlWith("/jobs", params),
  files: (params: Params) => urlWith("/files", params),
  database: (name: string) => urlWith("/database", { name }),
  flow: (from: string, to: string) => urlWith("/flow", { from, to }),
};
