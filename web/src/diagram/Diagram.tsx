import { ReactFlowProvider } from "@xyflow/react";
import { type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import type { ColumnRef, Graph, Selection } from "../graph/model";
import { follow } from "../graph/trail";
import { useText } from "../i18n";
import { Failure, Loading } from "../ui/States";
import { Canvas } from "./Canvas";
import type { Unfolding } from "./cards";
import { type Actions, type Interaction, InteractionContext } from "./context";
import { ExportMenu } from "./ExportMenu";
import { Legend } from "./Legend";
import { type Display, sketch } from "./sketch";
import { useScene } from "./useScene";
import "./Diagram.css";

interface Props {
  graph: Graph;
  display: Display;
  actions: Actions;
  /** What the graph is of. The camera moves only when this changes. */
  subject: string;
  /** The name of exported files. */
  name: string;
  focus?: string;
  column?: ColumnRef;
  selection?: Selection;
  loading?: boolean;
  /** What it leaves out, which an exported file must say too. */
  caveats?: string[];
  /** Notices, shown over the top of the canvas. */
  children?: ReactNode;
}

/** Draws a graph as cards and curves. */
export function Diagram({
  graph,
  display,
  actions,
  subject,
  name,
  focus,
  column,
  selection,
  loading,
  caveats = [],
  children,
}: Props) {
  const text = useText();
  const [unfolded, setUnfolded] = useState<ReadonlyMap<string, Unfolding>>(new Map());
  const touched = useRef<string>(undefined);

  const trace = useCallback(
    (start: ColumnRef) => (display.columns ? follow(graph.links, start, display.indirect) : undefined),
    [graph, display],
  );
  const trail = useMemo(() => column && trace(column), [column, trace]);
  const planned = useMemo(
    () => sketch(graph, display, { focus, trail, unfolded }),
    [graph, display, focus, trail, unfolded],
  );
  const { drawn, error, pending } = useScene(planned, subject, touched);

  const interaction = useMemo<Interaction>(() => {
    const unfold: Interaction["unfold"] = (table, unfolding) =>
      setUnfolded((before) => {
        const after = new Map(before);
        if (unfolding) after.set(table, unfolding);
        else after.delete(table);
        return after;
      });
    return { actions, unfold, unfolded, trace, focus, selection, trail };
  }, [actions, unfolded, trace, focus, selection, trail]);

  if (error) return <Failure error={error} retry={() => location.reload()} />;
  if (!drawn) return <Loading label={text.graph.drawing(graph.tables.length)} />;
  const busy = pending || Boolean(loading);
  return (
    <section className="diagram" aria-label={text.graph.label} aria-busy={busy}>
      <InteractionContext value={interaction}>
        <ReactFlowProvider>
          <Canvas scene={drawn.scene} subject={drawn.subject} onTouch={(id) => (touched.current = id)} />
        </ReactFlowProvider>
      </InteractionContext>
      <div className="diagram-top">
        <div className="diagram-notices">{children}</div>
        <Legend />
        <ExportMenu {...{ name, graph, display, trail, caveats }} scene={drawn.scene} />
      </div>
      {busy && <div className="progress" />}
    </section>
  );
}
