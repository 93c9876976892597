import { type ReactNode, useMemo, useState } from "react";
import { useParams } from "../app/router";
import type { Graph, Selection } from "../graph/model";
import type { Trail } from "../graph/trail";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { Canvas } from "./Canvas";
import { type Actions, InteractionContext } from "./context";
import { LookControls } from "./Controls";
import { type Display, lookParams, readLook } from "./display";
import { ExportMenu } from "./ExportMenu";
import { groupings } from "./groups";
import { Legend } from "./Legend";
import { Notices, type Told } from "./Notices";
import { sketch } from "./sketch";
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
  trail?: Trail;
  /** The tag that its tables' `tagged` is of. */
  tag?: string;
  selection?: Selection;
  loading?: boolean;
  notices?: Told[];
  /** Stands before the notices. */
  children?: ReactNode;
}

const fewestToGroup = 6;

/** Draws a graph as cards and curves. */
export function Diagram(props: Props) {
  const { graph, display, actions, name, focus, tag, selection, loading = false, notices = [], children } = props;
  const text = useText();
  const trail = display.columns ? props.trail : undefined;
  const [touched, setTouched] = useState<string>();

  const chosen = String(new URLSearchParams([...useParams()].filter(([param]) => lookParams.includes(param))));
  const look = useMemo(() => readLook(new URLSearchParams(chosen), graph, display), [chosen, graph, display]);
  const { bundled, grouping, unfolded } = look;
  const planned = useMemo(
    () => sketch(graph, display, { ...look, focus, trail }),
    [graph, display, look, focus, trail],
  );
  const subject = JSON.stringify([props.subject, bundled, grouping]);
  const scene = useScene(planned, subject, touched);
  const interaction = useMemo(
    () => ({ actions, unfolded, focus, selection, trail, tag }),
    [actions, unfolded, focus, selection, trail, tag],
  );

  const datasets = graph.tables.filter((table) => !table.part);
  const groupable = !display.whole && (datasets.length >= fewestToGroup || grouping !== "none");
  const owned = datasets.some((table) => table.owners?.length);
  const following = trail
    ? [`${text.graph.following} ${pathOf(trail.start.table, trail.start.column, trail.start.field)}`]
    : [];
  return (
    <section className="diagram" aria-label={text.graph.label} aria-busy={loading}>
      <InteractionContext value={interaction}>
        <Canvas scene={scene} subject={subject} onTouch={setTouched}>
          <LookControls
            bundled={display.columns && !display.whole ? bundled : undefined}
            grouping={grouping}
            groupings={groupings.filter((each) => groupable && (each !== "owner" || owned || each === grouping))}
          />
        </Canvas>
      </InteractionContext>
      <div className="diagram-top">
        <div className="diagram-notices">
          {children}
          <Notices notices={notices} />
        </div>
        <Legend scene={scene} tag={tag} />
        <ExportMenu
          {...{ name, graph, display, scene, trail, tag }}
          caveats={[...following, ...notices.map((notice) => notice.text)]}
        />
      </div>
      {loading && <div className="progress" />}
    </section>
  );
}
