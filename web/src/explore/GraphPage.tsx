import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useImpact } from "../api/queries";
import { update, useParams } from "../app/router";
import { urls } from "../app/urls";
import { useTitle } from "../app/useTitle";
import type { Actions } from "../diagram/context";
import { useText } from "../i18n";
import { TableBar } from "../impact/TableBar";
import { pathOf } from "../lib/names";
import { Answer } from "../ui/States";
import { GraphToolbar } from "./GraphToolbar";
import { type Loaded, loadGraph } from "./load";
import { noticesOf } from "./notices";
import { centre, grow, readScope, urlActions } from "./view";
import { Workspace } from "./Workspace";

/** A link may name things in another case, or a table without its database. The rest of the page wants them exact. */
function respell({ scope: { table, column: asked }, followed: found }: Loaded) {
  const params = new URLSearchParams(location.search);
  const column = pathOf(found?.column, found?.field);
  if (params.get("table") !== table) update({ table }, { replace: true });
  else if (found && (found.table !== asked?.table || column !== asked.column))
    update({ column, of: params.has("of") && found.table }, { replace: true });
}

const actions: Actions = { ...urlActions, grow, centre };

export function GraphPage() {
  const text = useText();
  const scope = readScope(useParams());
  useTitle(scope.table);
  const query = useQuery({
    queryKey: ["graph", scope],
    queryFn: ({ signal }) => loadGraph(scope, signal),
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  const current = query.isPlaceholderData ? undefined : query.data;
  useEffect(() => current && respell(current), [current]);
  const followed = current?.followed;
  const asked = { table: followed?.table ?? scope.table, column: followed && pathOf(followed.column, followed.field) };
  // Where the graph shows a column's uses, or none at all, it must not be taken for the whole of them.
  const telling = followed !== undefined || current?.graph.links.length === 0;
  const doubts = useImpact({ ...asked, asOf: scope.asOf, limit: 10_000 }, telling).data?.doubts.length ?? 0;
  const focus = query.data?.graph.tables.find((table) => table.name === scope.table);

  return (
    <>
      <TableBar table={scope.table} column={scope.column} kind={focus?.kind} comment={focus?.comment} />
      <GraphToolbar scope={scope} columns={scope.detail ? scope.detail === "columns" : (query.data?.columns ?? true)} />
      <Answer query={query} suggest={(table) => urls.graph({ table })}>
        {(loaded) => {
          const { table, direction, depth, limit, hide, pathOnly, column, indirect } = loaded.scope;
          return (
            <Workspace
              graph={loaded.graph}
              columns={loaded.columns}
              actions={actions}
              subject={JSON.stringify([table, direction, depth, limit, hide, pathOnly && [column, indirect]])}
              pathOnly={pathOnly}
              trail={scope.column && loaded.trail}
              notices={noticesOf(loaded, telling ? doubts : 0, text)}
              tag={loaded.scope.tag}
              name={table}
              focus={table}
              loading={query.isPlaceholderData}
            />
          );
        }}
      </Answer>
    </>
  );
}
