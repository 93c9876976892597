import { useEffect, useState } from "react";
import { useParams } from "../app/router";

/** Keeps the items that hold the page's filter in any of their texts. */
export function useFilter<T>(items: T[], textsOf?: (item: T) => (string | undefined)[]): T[] {
  const wanted = (useParams().get("filter") ?? "").trim().toLowerCase();
  if (!wanted || !textsOf) return items;
  return items.filter((item) => textsOf(item).some((text) => text?.toLowerCase().includes(wanted)));
}

/** What to ask of a server that has the list: the filter, once typing pauses, and a limit that grows. */
export function useListQuery(firstLimit = 1000) {
  const typed = useParams().get("filter") ?? "";
  const [q, setQ] = useState(typed);
  const [limit, setLimit] = useState(firstLimit);
  useEffect(() => {
    const pause = setTimeout(() => setQ(typed), 120);
    return () => clearTimeout(pause);
  }, [typed]);
  return { query: { q, limit }, onMore: () => setLimit(limit * 3) };
}
