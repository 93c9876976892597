import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { answer, api, json } from "./client";
import type { QueryOf, SearchKind } from "./types";

/** A list stays on show while it is asked for with another filter or limit. */
const list = { placeholderData: keepPreviousData };

/** People act on such an answer, so it is asked anew at each visit. */
const decisive = { staleTime: 0, structuralSharing: false };

export function useSession() {
  return useQuery({ queryKey: ["session"], queryFn: () => answer(api.GET("/api/v1/session")), staleTime: Infinity });
}

export function searchQuery(q: string, kind: SearchKind, limit: number) {
  return queryOptions({
    queryKey: ["search", q, kind, limit],
    queryFn: async ({ signal }) => {
      const found = await answer(api.GET("/api/v1/search", { params: { query: { q, kind, limit } }, signal }));
      return { q, hits: found.similar ?? found.results, loose: Boolean(found.similar), more: found.more };
    },
  });
}

export function useSearch(q: string, kind: SearchKind, limit: number) {
  const placeholderData = q ? keepPreviousData : undefined;
  return useQuery({ ...searchQuery(q, kind, limit), enabled: q !== "", placeholderData });
}

export function useOverview() {
  return useQuery({ queryKey: ["overview"], queryFn: () => answer(api.GET("/api/v1/overview")) });
}

export function useFlow(from: string, to: string, limit: number) {
  return useQuery({
    queryKey: ["flow", from, to, limit],
    queryFn: () => answer(api.GET("/api/v1/flows", { params: { query: { from, to, limit } } })),
  });
}

export const getDatabase = (query: QueryOf<"database">) => answer(api.GET("/api/v1/database", { params: { query } }));

export function useDatabase(query: QueryOf<"database">) {
  return useQuery({ queryKey: ["database", query], queryFn: () => getDatabase(query), ...list });
}

export function useTable(name: string) {
  return useQuery({
    queryKey: ["table", name],
    queryFn: () => answer(api.GET("/api/v1/table", { params: { query: { name } } })),
  });
}

export function useImpact(query: QueryOf<"impact">, enabled = true) {
  return useQuery({
    queryKey: ["impact", query],
    queryFn: ({ signal }) => json(api.GET("/api/v1/impact", { params: { query }, signal })),
    enabled,
    ...decisive,
  });
}

export function useUpstream(query: QueryOf<"upstream">, enabled: boolean) {
  return useQuery({
    queryKey: ["upstream", query],
    queryFn: ({ signal }) => json(api.GET("/api/v1/upstream", { params: { query }, signal })),
    enabled,
    ...decisive,
  });
}

export function useCalls(name: string) {
  return useQuery({
    queryKey: ["calls", name],
    queryFn: () => answer(api.GET("/api/v1/calls", { params: { query: { name } } })),
  });
}

export function useJob(id: string) {
  return useQuery({
    queryKey: ["job", id],
    queryFn: () => answer(api.GET("/api/v1/job", { params: { query: { id } } })),
  });
}

export const getJobs = (query: QueryOf<"jobs">) => answer(api.GET("/api/v1/jobs", { params: { query } }));

export function useJobs(query: QueryOf<"jobs">) {
  return useQuery({ queryKey: ["jobs", query], queryFn: () => getJobs(query), ...list });
}

export const getFiles = (query: QueryOf<"files">) => answer(api.GET("/api/v1/files", { params: { query } }));

export function useFiles(query: QueryOf<"files">) {
  return useQuery({ queryKey: ["files", query], queryFn: () => getFiles(query), ...list });
}

export function useFunctions() {
  return useQuery({ queryKey: ["functions"], queryFn: () => answer(api.GET("/api/v1/functions")) });
}

export function useEvidence(from: string, to: string) {
  return useQuery({
    queryKey: ["evidence", from, to],
    queryFn: () => answer(api.GET("/api/v1/evidence", { params: { query: { from, to } } })),
  });
}

export const getGaps = (query: QueryOf<"gaps">) => answer(api.GET("/api/v1/gaps", { params: { query } }));

export function useGaps(query: QueryOf<"gaps">) {
  return useQuery({ queryKey: ["gaps", query], queryFn: () => getGaps(query), ...list, ...decisive });
}

export function useOrder(query: QueryOf<"order">) {
  return useQuery({
    queryKey: ["order", query],
    queryFn: ({ signal }) => json(api.GET("/api/v1/order", { params: { query }, signal })),
    ...decisive,
  });
}

export function useRaces() {
  return useQuery({
    queryKey: ["races"],
    queryFn: ({ signal }) => json(api.GET("/api/v1/races", { signal })),
    ...decisive,
  });
}

export function useUnused(query: QueryOf<"unused">) {
  return useQuery({
    queryKey: ["unused", query],
    queryFn: ({ signal }) => json(api.GET("/api/v1/unused", { params: { query }, signal })),
    ...list,
    ...decisive,
  });
}

export const getHistory = (query: QueryOf<"history">) => answer(api.GET("/api/v1/history", { params: { query } }));

export function useHistory(query: QueryOf<"history">) {
  return useQuery({ queryKey: ["history", query], queryFn: () => getHistory(query), ...decisive });
}

export function useTags() {
  return useQuery({ queryKey: ["tags"], queryFn: () => answer(api.GET("/api/v1/tags")) });
}

export function useTagged(query: QueryOf<"tagged">) {
  return useQuery({
    queryKey: ["tagged", query],
    queryFn: ({ signal }) => json(api.GET("/api/v1/tagged", { params: { query }, signal })),
    ...decisive,
  });
}

export function useTableTags(name: string) {
  return useQuery({
    queryKey: ["tableTags", name],
    queryFn: ({ signal }) => answer(api.GET("/api/v1/table/tags", { params: { query: { name } }, signal })),
  });
}

export function useDialects() {
  return useQuery({ queryKey: ["dialects"], queryFn: () => answer(api.GET("/api/v1/dialects")), staleTime: Infinity });
}
