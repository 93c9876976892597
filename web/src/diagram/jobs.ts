import { type Graph, type GraphTable, hopKey, type Link } from "../graph/model";
import { groupBy, keyOf, uniqueBy } from "../lib/collections";
import { splitName } from "../lib/names";
import { type Card, jobCard } from "./cards";
import type { Display } from "./display";
import type { Credit } from "./rows";
import type { Connector } from "./sketch";

const direct = (link: Link): Connector => ({ from: link.from, to: link.to, link });
const routinesOf = ({ routines = [] }: Graph) => new Map(routines.map((routine) => [routine.job, routine]));

/** The connectors of a graph and, if jobs are to have cards, those cards. */
export function withJobCards(graph: Graph, wanted: boolean): { jobs: Card[]; connectors: Connector[] } {
  if (!wanted) return { jobs: [], connectors: graph.links.map(direct) };
  const routines = routinesOf(graph);
  const jobs = new Map<string, Card>();
  // A job has a card for each table that it writes: one card for all would join every read to every write.
  function cardOf(job: string, target: string): string {
    const id = keyOf("job", job, target);
    if (!jobs.has(id)) jobs.set(id, jobCard(id, job, routines.get(job)?.name));
    return id;
  }
  const connectors = graph.links.flatMap((link): Connector[] =>
    link.jobs.length === 0
      ? [direct(link)]
      : link.jobs.flatMap((job) => [
          { from: link.from, to: cardOf(job, link.to), link },
          { from: cardOf(job, link.to), to: link.to, link },
        ]),
  );
  // The cards of callers are met by this loop too.
  for (const { id, job = "" } of jobs.values()) {
    for (const caller of routines.get(job)?.callers ?? []) {
      const hop = { from: cardOf(caller, ""), to: id };
      connectors.push({ ...hop, link: { ...hop, columns: [], jobs: [caller] }, call: true });
    }
  }
  return { jobs: [...jobs.values()], connectors: uniqueBy(connectors, hopKey) };
}

/**
 * The lines above a table's columns. Column edges cannot pass through a job's card, so beside columns a job is a line
 * of the table that it writes. Owners are told only where they differ.
 */
export function creditsOf(graph: Graph, display: Display): (table: GraphTable) => Credit[] {
  const [routines, incoming] = [routinesOf(graph), groupBy(graph.links, (link) => link.to)];
  const ownersDiffer = new Set(graph.tables.flatMap(({ owners }) => (owners?.length ? [owners.join()] : []))).size > 1;
  const labelOf = (job: string) => (routines.has(job) ? splitName(routines.get(job)!.name)[1] : undefined);
  return ({ name, owners = [] }) => {
    const writers = display.jobs && display.columns ? new Set(incoming.get(name)?.flatMap((link) => link.jobs)) : [];
    return [
      ...(ownersDiffer && owners.length > 0 ? [{ kind: "owner" as const, name: owners.join(", ") }] : []),
      ...[...writers].flatMap((job): Credit[] => [
        { kind: routines.has(job) ? "routine" : "job", name: job, label: labelOf(job) },
        ...(routines.get(job)?.callers ?? []).map((caller): Credit => ({
          kind: "caller",
          name: caller,
          label: labelOf(caller),
        })),
      ]),
    ];
  };
}
