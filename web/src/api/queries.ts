import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { Assessment, FilesQuery, ImpactQuery, Lineage, SearchKind, WalkQuery } from "./types";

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

export function useDatabase(query: { name: string; q: string; limit: number }) {
  return useQuery({
    queryKey: ["database", query],
    queryFn: () => answer(api.GET("/api/v1/database", { params: { query } })),
    placeholderData: keepPreviousData,
  });
}

export function useTable(name: string) {
  return useQuery({
    queryKey: ["table", name],
    queryFn: () => answer(api.GET("/api/v1/table", { params: { query: { name } } })),
  });
}

/** People drop columns on its word, so it is asked anew at each visit. */
export function useImpact(query: ImpactQuery, enabled = true) {
  return useQuery({
    queryKey: ["impact", query],
    queryFn: ({ signal }) => answer(api.GET("/api/v1/impact", { params: { query }, signal })) as Promise<Assessment>,
    enabled,
    staleTime: 0,
    structuralSharing: false,
  });
}

export function useUpstream(query: WalkQuery, enabled: boolean) {
  return useQuery({
    queryKey: ["upstream", query],
    // The answer is text only where CSV is asked for.
    queryFn: ({ signal }) => answer(api.GET("/api/v1/upstream", { params: { query }, signal })) as Promise<Lineage>,
    enabled,
    structuralSharing: false,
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

export function useJobs(query: { function?: string; source?: string; q: string; limit: number }) {
  return useQuery({
    queryKey: ["jobs", query],
    queryFn: () => answer(api.GET("/api/v1/jobs", { params: { query } })),
    placeholderData: keepPreviousData,
  });
}

export function useFiles(query: FilesQuery) {
  return useQuery({
    queryKey: ["files", query],
    queryFn: () => answer(api.GET("/api/v1/files", { params: { query } })),
    placeholderData: keepPreviousData,
  });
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

export function useGaps(limit: number) {
  return useQuery({
    queryKey: ["gaps", limit],
    queryFn: () => answer(api.GET("/api/v1/gaps", { params: { query: { limit } } })),
    placeholderData: keepPreviousData,
  });
}

export function useDialects() {
  return useQuery({ queryKey: ["dialects"], queryFn: () => answer(api.GET("/api/v1/dialects")), staleTime: Infinity });
}
