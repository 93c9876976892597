import { update } from "../app/router";
import { urls } from "../app/urls";
import type { Told } from "../diagram/Notices";
import { type Change, holdsTag } from "../graph/model";
import type { Text } from "../i18n/en";
import { pathOf } from "../lib/names";
import type { Loaded } from "./load";
import { lastLimit } from "./view";

/** What a graph leaves out, and how to see it. */
export function noticesOf(loaded: Loaded, doubts: number, words: Text): Told[] {
  const { graph, scope, followed, truncated, hidden } = loaded;
  const { table, column, asOf, tag, limit } = scope;
  const text = words.graph;
  const { upstream = 0, downstream = 0 } = graph.tables.find(({ name }) => name === table)?.unseen ?? {};
  const alone = !scope.pathOnly && graph.links.length === 0 && hidden + upstream + downstream === 0;
  const direction = scope.direction !== "both" ? scope.direction : upstream > downstream && "upstream";
  const impact = (subject: object) => urls.impact({ ...subject, asOf });
  const ofColumn = impact({ table: followed?.table, column: pathOf(followed?.column, followed?.field) });

  const notices: (Told | false | undefined)[] = [
    ...datesOf(loaded, words).map((told) => ({ text: told })),
    tag !== undefined && { text: text.tagged(tag, graph.tables.filter(holdsTag).length) },
    column && !followed && { text: text.noColumn(column.table, column.column) },
    followed && followed.tables + followed.shaped + followed.queries === 0 && { text: text.columnAlone },
    followed &&
      followed.shaped > 0 && {
        text: text.shapes(followed.shaped),
        offers: [[text.addIndirect, () => update({ indirect: true })]],
      },
    followed && followed.queries > 0 && { text: text.queried(followed.queries) },
    doubts > 0 && { text: text.doubts(doubts), offers: [[text.seeDoubts, followed ? ofColumn : impact({ table })]] },
    truncated && {
      text: text.truncated(graph.tables.length),
      offers: [
        ...(limit < lastLimit ? [[words.states.showMore, () => update({ limit: limit * 2 })] as const] : []),
        [text.listAll, scope.pathOnly ? ofColumn : impact({ table, direction })],
      ],
    },
    hidden > 0 && { text: text.hidden(hidden), offers: [[text.unhide, () => update({ hide: undefined })]] },
    alone && { text: text.alone, offers: [[text.whatBreaks, impact({ table })]] },
  ];
  return notices.filter((notice) => notice !== false && notice !== undefined);
}

/** The dates that the graph is of, what changed between them, and what history lacks. */
function datesOf({ graph, scope: { asOf, since }, ...loaded }: Loaded, { dates: text, message }: Text): string[] {
  const count = (change: Change) => graph.links.filter((link) => link.change === change).length;
  const told = since
    ? text.between(since, asOf, count("added"), count("removed"), count("changed"))
    : asOf && text.at(asOf);
  const missing = [loaded.asOf, loaded.since].flatMap((date) => date?.missing ?? []).map((gap) => message(gap.message));
  return told ? [told, ...new Set(missing)] : [];
}
