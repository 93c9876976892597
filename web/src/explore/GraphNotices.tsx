import { Link } from "../app/Link";
import { update } from "../app/router";
import { urls } from "../app/urls";
import type { Change } from "../graph/model";
import { useText } from "../i18n";
import type { Text } from "../i18n/en";
import { Notice } from "../ui/States";
import type { Loaded } from "./load";
import { lastLimit } from "./view";

/** Says what the graph leaves out, and how to see it. */
export function GraphNotices({ loaded }: { loaded: Loaded }) {
  const { graph, scope, followed, truncated, hidden } = loaded;
  const text = useText();
  const { upstream = 0, downstream = 0 } = graph.tables.find((table) => table.name === scope.table)?.unseen ?? {};
  const alone = !scope.pathOnly && graph.links.length === 0 && hidden + upstream + downstream === 0;
  const direction = scope.direction !== "both" ? scope.direction : upstream > downstream && "upstream";
  return (
    <>
      {datesOf(loaded, text).map((told) => (
        <Notice key={told}>{told}</Notice>
      ))}
      {scope.column && !followed && <Notice>{text.graph.noColumn(scope.column.table, scope.column.column)}</Notice>}
      {followed && followed.tables + followed.shaped + followed.queries === 0 && (
        <Notice>{text.graph.columnAlone}</Notice>
      )}
      {followed && followed.shaped > 0 && (
        <Notice>
          {text.graph.shapes(followed.shaped)}
          <button className="link" onClick={() => update({ indirect: true })}>
            {text.graph.addIndirect}
          </button>
        </Notice>
      )}
      {followed && followed.queries > 0 && <Notice>{text.graph.queried(followed.queries)}</Notice>}
      {truncated && (
        <Notice>
          {text.graph.truncated(graph.tables.length)}
          {scope.limit < lastLimit && (
            <button className="link" onClick={() => update({ limit: scope.limit * 2 })}>
              {text.states.showMore}
            </button>
          )}
          <Link
            className="link"
            to={urls.impact(scope.pathOnly ? { ...scope.column } : { table: scope.table, direction })}
          >
            {text.graph.listAll}
          </Link>
        </Notice>
      )}
      {hidden > 0 && (
        <Notice>
          {text.graph.hidden(hidden)}
          <button className="link" onClick={() => update({ hide: undefined })}>
            {text.graph.unhide}
          </button>
        </Notice>
      )}
      {alone && (
        <Notice>
          {text.graph.alone}
          <Link className="link" to={urls.impact({ table: scope.table })}>
            {text.graph.whatBreaks}
          </Link>
        </Notice>
      )}
    </>
  );
}

/** What the notices say, for a file that is exported. */
export function caveatsOf(loaded: Loaded, words: Text): string[] {
  const [{ graph, followed, truncated, hidden }, text] = [loaded, words.graph];
  return [
    ...datesOf(loaded, words),
    followed?.shaped ? text.shapes(followed.shaped) : "",
    followed?.queries ? text.queried(followed.queries) : "",
    truncated ? text.truncated(graph.tables.length) : "",
    hidden > 0 ? text.hidden(hidden) : "",
  ].filter(Boolean);
}

/** The dates that the graph is of, what changed between them, and what history lacks. */
function datesOf({ graph, scope: { asOf, since }, ...loaded }: Loaded, { dates: text }: Text): string[] {
  const count = (change: Change) => graph.links.filter((link) => link.change === change).length;
  const told = since
    ? text.between(since, asOf, count("added"), count("removed"), count("changed"))
    : asOf && text.at(asOf);
  const missing = [loaded.asOf, loaded.since].flatMap((date) => date?.missing ?? []).map((gap) => gap.message);
  return told ? [told, ...new Set(missing)] : [];
}
