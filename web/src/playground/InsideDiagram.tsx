import { useMemo } from "react";
import { useParams } from "../app/router";
import type { Actions } from "../diagram/context";
import { Diagram } from "../diagram/Diagram";
import type { Told } from "../diagram/Notices";
import { useEscape } from "../explore/useEscape";
import type { Graph } from "../graph/model";
import type { InsideView } from "../graph/types";
import { groupBy, sum } from "../lib/collections";
import { useText } from "../i18n";
import { useStable } from "../lib/useStable";
import { point, type usePointed } from "./pointing";

interface Props extends Pick<InsideView, "closed" | "skipping"> {
  graph: Graph;
  pointed: ReturnType<typeof usePointed>;
  name: string;
  notices?: Told[];
  loading: boolean;
  /** Told of each click that points at something. It must not change between renders. */
  onPoint?: (byCursor: false) => void;
}

/** The drawing beside a script or a job's statements. */
export function InsideDiagram({ graph, closed, skipping, pointed, name, notices = [], loading, onPoint }: Props) {
  const { parts: text, message } = useText();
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
  const focus = useMemo(() => mainTarget(graph), [graph]);
  const own = [
    closed && text.closed(closed),
    skipping && text.skipping(skipping),
    error && message(error.message),
  ].flatMap((told) => (told ? [{ text: told }] : []));
  return (
    <Diagram
      {...{ graph, display, actions, selection, trail, focus, name }}
      notices={[...notices, ...own]}
      subject={JSON.stringify([graph.tables.map((table) => table.name), columns])}
      loading={loading || isFetching}
    />
  );
}

/** The dataset that the most column edges lead into. Its card stays open among bundles, with columns to click. */
function mainTarget({ tables, links }: Graph): string | undefined {
  const incoming = groupBy(links, (link) => link.to);
  const size = (name: string) => sum(incoming.get(name)?.map((link) => link.columns.length) ?? []);
  return tables.filter((table) => !table.part).sort((a, b) => size(b.name) - size(a.name))[0]?.name;
}
