import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { answer, api } from "../api/client";
import { useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import type { Actions } from "../diagram/context";
import { Diagram } from "../diagram/Diagram";
import { follow } from "../graph/trail";
import { useText } from "../i18n";
import { useStable } from "../lib/useStable";
import { Answer, Empty } from "../ui/States";
import { analyse, type Pointed, pointedAt, rangesOf } from "./analysis";
import { Editor, type EditorHandle } from "./Editor";
import { PlaygroundToolbar } from "./PlaygroundToolbar";
import { Problems } from "./Problems";
import { useScript } from "./useScript";
import "./Playground.css";

export function PlaygroundPage() {
  const { playground: text, nav } = useText();
  useTitle(nav.playground);
  const params = useParams();
  const dialect = params.get("dialect") ?? undefined;
  const stored = params.has("stored");
  const display = useStable({
    columns: params.get("detail") !== "tables",
    jobs: false,
    indirect: params.has("indirect"),
  });
  const { script, settled, linked, edit } = useScript();
  const editor = useRef<EditorHandle>(null);

  const query = useQuery({
    queryKey: ["parse", settled, dialect, stored],
    queryFn: async ({ signal }) =>
      analyse(
        settled,
        await answer(api.POST("/api/v1/parse", { body: { sql: settled, dialect, stored, playground: true }, signal })),
      ),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const analysis = query.data;
  const current = analysis?.script === script ? analysis : undefined;

  // What is pointed at belongs to one text, and goes when that is edited.
  const [pointer, setPointer] = useState<Pointed & { script?: string; clicked?: boolean }>({});
  const pointed = pointer.script === script ? pointer : {};
  const [column, selection] = [useStable(pointed.column), useStable(pointed.selection)];
  const actions = useMemo<Actions>(
    () => ({
      select: (next) => setPointer({ selection: next, script: settled, clicked: true }),
      follow: (next) => setPointer({ column: next, script: settled, clicked: true }),
    }),
    [settled],
  );
  const marks = useMemo(() => {
    // The cursor in a statement selects its target, which is no reason to mark the text all around it.
    if (!current || (!pointed.clicked && selection && "table" in selection)) return current && [];
    return rangesOf(current, selection, column && follow(current.graph.links, column, display.indirect));
  }, [current, column, selection, display, pointed.clicked]);

  return (
    <>
      <PlaygroundToolbar dialect={dialect} stored={stored} detected={analysis?.dialect} columns={display.columns} />
      <div className="workspace playground">
        <div className="script">
          <Editor
            ref={editor}
            script={script}
            gaps={current?.gaps}
            marks={marks}
            reveal={Boolean(pointed.clicked)}
            onEdit={edit}
            onCursor={(at) => current && setPointer({ ...pointedAt(current, at), script })}
          />
          {!linked && (
            <p className="alert" role="status">
              {text.tooLong}
            </p>
          )}
          {analysis && <Problems analysis={analysis} onPick={(gap) => editor.current?.goTo(gap)} />}
        </div>
        <Answer query={query}>
          {({ graph }) =>
            graph.tables.length === 0 ? (
              <Empty icon={Workflow} title={text.nothing} advice={text.nothingAdvice} />
            ) : (
              <Diagram
                {...{ graph, display, actions, column, selection }}
                subject={JSON.stringify([graph.tables.map((table) => table.name), display.columns])}
                name="lineage"
                loading={!current || query.isPlaceholderData}
              />
            )
          }
        </Answer>
      </div>
    </>
  );
}
