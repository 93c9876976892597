import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { answer, api } from "../api/client";
import { useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import { pointedAt, rangesOf } from "../graph/inside";
import { useText } from "../i18n";
import { Answer, Empty } from "../ui/States";
import { analyse } from "./analysis";
import { Editor, type EditorHandle } from "./Editor";
import { InsideDiagram } from "./InsideDiagram";
import { PlaygroundToolbar } from "./PlaygroundToolbar";
import { point, usePointed } from "./pointing";
import { Problems } from "./Problems";
import { useScript } from "./useScript";
import "./Playground.css";

export function PlaygroundPage() {
  const { playground: text, nav } = useText();
  useTitle(nav.playground);
  const params = useParams();
  const dialect = params.get("dialect") ?? undefined;
  const [stored, folded] = [params.has("stored"), params.has("folded")];
  const { script, settled, linked, edit } = useScript();
  const editor = useRef<EditorHandle>(null);

  const query = useQuery({
    queryKey: ["playground", settled, dialect, stored, folded],
    queryFn: async ({ signal }) =>
      analyse(
        settled,
        await answer(api.POST("/api/v1/inside", { body: { sql: settled, dialect, stored, folded }, signal })),
      ),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const analysis = query.data;
  const current = analysis?.script === script ? analysis : undefined;

  const pointed = usePointed(current?.graph);
  const { selection, trail } = pointed;
  const [byCursor, setByCursor] = useState(false);
  const marks = useMemo(() => {
    // The cursor in a statement selects its target, which is no reason to mark the text all around it.
    if (!current || (byCursor && selection && "table" in selection)) return current && [];
    return rangesOf(current.causes, selection, trail);
  }, [current, selection, trail, byCursor]);

  function onEdit(next: string) {
    point({}); // it belonged to the last text
    edit(next);
  }
  function onCursor(at: number) {
    setByCursor(true);
    if (current) point(pointedAt(current.causes, at));
  }

  return (
    <>
      <h1 className="unseen playground-title">{nav.playground}</h1>
      <PlaygroundToolbar dialect={dialect} stored={stored} detected={analysis?.dialect} />
      <div className="workspace playground">
        <div className="script">
          <Editor
            ref={editor}
            script={script}
            gaps={current?.gaps}
            marks={marks}
            reveal={!byCursor}
            onEdit={onEdit}
            onCursor={onCursor}
          />
          {!linked && (
            <p className="alert" role="status">
              {text.tooLong}
            </p>
          )}
          {analysis && <Problems analysis={analysis} onPick={(gap) => editor.current?.goTo(gap)} />}
        </div>
        <Answer query={query}>
          {({ graph, closed, skipping }) =>
            graph.tables.length === 0 ? (
              <Empty icon={Workflow} title={text.nothing} advice={text.nothingAdvice} />
            ) : (
              <InsideDiagram
                {...{ graph, closed, skipping, pointed }}
                name="lineage"
                loading={!current || query.isPlaceholderData}
                onPoint={setByCursor}
              />
            )
          }
        </Answer>
      </div>
    </>
  );
}
