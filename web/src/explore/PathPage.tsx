import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeftRight, Route, RouteOff } from "lucide-react";
import { answer, api } from "../api/client";
import { type Params, update, useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import type { Actions } from "../diagram/context";
import { linkOf } from "../graph/model";
import { useTrail } from "../graph/trail";
import { useText } from "../i18n";
import { TableBar } from "../impact/TableBar";
import { SearchBox } from "../search/SearchBox";
import { IconButton } from "../ui/IconButton";
import { Answer, Empty } from "../ui/States";
import { DateControls } from "./DateControls";
import { DisplayControls } from "./DisplayControls";
import { centre, readColumn, urlActions } from "./view";
import { Workspace } from "./Workspace";
import "./PathPage.css";

const actions: Actions = { ...urlActions, centre };

/** Only the path's own edges are drawn: another between its tables would put them out of order. */
async function loadPath(from: string, to: string, asOf: string | undefined, signal: AbortSignal) {
  const query = { from, to, asOf, columns: true, jobs: true };
  const { tables, edges, reversed, cycle, ...path } = await answer(
    api.GET("/api/v1/path", { params: { query }, signal }),
  );
  const names = tables.map((table) => table.name);
  // Today's cards would show columns and tables that were not there then.
  const cards = asOf
    ? { tables: tables.map(({ name, kind }) => ({ name, kind })) }
    : await answer(api.POST("/api/v1/subgraph", { body: { names, columns: true }, signal }));
  return {
    names,
    reversed,
    cycle,
    missing: path.asOf?.missing ?? [],
    graph: { tables: cards.tables, links: edges.map(linkOf) },
  };
}

/** What was followed or selected belongs to the last path. */
const choose = (ends: Params) =>
  update({ ...ends, column: undefined, of: undefined, show: undefined, job: undefined, edge: undefined });

export function PathPage() {
  const { path: text, dates, message } = useText();
  const params = useParams();
  const [from, to] = [params.get("from") ?? "", params.get("to") ?? ""];
  const asOf = params.get("asOf") ?? undefined;
  const columns = params.get("detail") !== "tables";
  useTitle(from && to ? `${from} → ${to}` : text.title);
  const query = useQuery({
    queryKey: ["path", from, to, asOf],
    queryFn: ({ signal }) => loadPath(from, to, asOf, signal),
    enabled: Boolean(from && to),
    placeholderData: keepPreviousData,
  });
  const trail = useTrail(query.data?.graph, readColumn(params), params.has("indirect"));

  return (
    <>
      {from && <TableBar table={from} />}
      <div className="bar">
        <div className="path-ends">
          <SearchBox label={text.from} value={from} kind="table" onPick={(hit) => choose({ from: hit.name })} />
          <IconButton icon={ArrowLeftRight} label={text.swap} onClick={() => choose({ from: to, to: from })} />
          <SearchBox label={text.to} value={to} kind="table" onPick={(hit) => choose({ to: hit.name })} />
        </div>
        <span className="divider" />
        <DisplayControls columns={columns} />
        <DateControls asOf={asOf} compares={false} />
      </div>
      {from && to ? (
        <Answer query={query}>
          {({ names, reversed, cycle, graph, missing }) =>
            names.length > 0 ? (
              <Workspace
                graph={graph}
                columns={columns}
                actions={actions}
                subject={names.join()}
                name={`${from}-${to}`}
                focus={names[0]}
                trail={trail.data}
                loading={query.isPlaceholderData || trail.isFetching}
                notices={[
                  (reversed ? text.reversed : text.found)(names.length - 1),
                  cycle && text.cycle,
                  asOf && dates.at(asOf),
                  ...missing.map((gap) => message(gap.message)),
                  trail.error && message(trail.error.message),
                ].flatMap((told) => (told ? [{ text: told }] : []))}
              />
            ) : (
              <Empty icon={RouteOff} title={text.none} advice={text.noneAdvice} />
            )
          }
        </Answer>
      ) : (
        <Empty icon={Route} title={text.title} advice={text.choose} />
      )}
    </>
  );
}
