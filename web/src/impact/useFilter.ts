import { useParams } from "../app/router";

/** Keeps the items that hold the page's filter in any of their texts. */
export function useFilter<T>(items: T[], textsOf: (item: T) => (string | undefined)[]): T[] {
  const wanted = (useParams().get("filter") ?? "").trim().toLowerCase();
  return wanted ? items.filter((item) => textsOf(item).some((text) => text?.toLowerCase().includes(wanted))) : items;
}
