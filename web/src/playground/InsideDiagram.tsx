import { useMemo } from "react";
import { useParams } from "../app/router";
import type { Actions } from "../diagram/context";
import { Diagram } from "../diagram/Diagram";
import { useEscape } from "../explore/useEscape";
import type { Graph } from "../graph/model";
import type { InsideView } from "../graph/types";
import { useText } from "../i18n";
import { useStable } from "../lib/useStable";
import { Notice } from "../ui/States";
import { point, type usePointed } from "./pointing";

interface Props extends Pick<InsideView, "closed" | "skipping"> {
  graph: Graph;
  pointed: ReturnType<typeof usePointed>;
  name: string;
  loading: boolean;
  /** Told of each click that points at something. It must not change between renders. */
  onPoint?: (byCursor: false) => void;
}

/** The drawing beside a script or a job's statements. */
export function InsideDiagram({ graph, closed, skipping, pointed, name, loading, onPoint }: Props) {
  const text = useText().parts;
  const params = useParams();
  const columns = params.get("detail") !== "tables";
  const display = useStable({
    columns,
    jobs: false,
    indirect: params.has("indirect"),
    formulas: !params.has("folded"),
  });
  const actions = useMemo<Actions>(
    () => ({
      select(selection) {
        onPoint?.(false);
        point({ selection });
      },
      follow(column) {
        onPoint?.(false);
        point({ column });
      },
    }),
    [onPoint],
  );
  const { selection, trail, isFetching, error } = pointed;
  useEscape(actions, selection);
  const caveats = [closed && text.closed(closed), skipping && text.skipping(skipping), error?.message].filter(
    (each) => each !== undefined,
  );
  return (
    <Diagram
      {...{ graph, display, actions, selection, trail, name, caveats }}
      subject={JSON.stringify([graph.tables.map((table) => table.name), columns])}
      loading={loading || isFetching}
    >
      {caveats.map((caveat) => (
        <Notice key={caveat}>{caveat}</Notice>
      ))}
    </Diagram>
  );
}
