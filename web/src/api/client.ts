import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Problem } from "./types";

export const api = createClient<paths>();

/** The sources whose last ingest has not finished, as the latest answer from the store named them. */
export let incompleteSources: string[] = [];

api.use({
  onResponse({ response }) {
    const names = response.headers.get("Riverhead-Incomplete");
    if (names !== null) incompleteSources = names ? names.split(", ").map(decodeURIComponent) : [];
  },
});

export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** The body of a good answer; any other is thrown. */
export async function answer<T>(call: Promise<{ data?: T; error?: Problem; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (response.ok) return data as T;
  // A proxy's error page is not a Problem.
  throw error?.message ? new ApiError(error) : new Error(`HTTP ${response.status} ${response.statusText}`);
}

/** The same, for an operation that gives text only where CSV is asked for. */
export const json = answer as <T>(
  call: Promise<{ data?: T; error?: Problem; response: Response }>,
) => Promise<Exclude<T, string>>;

function checkSession(error: Error) {
  if (error instanceof ApiError && error.problem.status === 401)
    void queries.invalidateQueries({ queryKey: ["session"] });
}

export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: 15_000, refetchOnWindowFocus: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: checkSession }),
  mutationCache: new MutationCache({ onError: checkSession }),
});
