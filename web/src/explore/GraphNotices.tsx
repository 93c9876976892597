import { Link } from "../app/Link";
import { update } from "../app/router";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { Notice } from "../ui/States";
import type { Loaded } from "./load";
import { lastLimit } from "./view";

/** Says what the graph leaves out, and how to see it. */
export function GraphNotices({ loaded: { graph, scope, followed, truncated, hidden } }: { loaded: Loaded }) {
  const text = useText();
  const { upstream = 0, downstream = 0 } = graph.tables.find((table) => table.name === scope.table)?.unseen ?? {};
  const alone = !scope.pathOnly && graph.links.length === 0 && hidden + upstream + downstream === 0;
  const direction = scope.direction !== "both" ? scope.direction : upstream > downstream && "upstream";
  return (
    <>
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
