import type { ComponentProps } from "react";
import { useParams } from "../app/router";
import { DetailsPanel } from "../details/DetailsPanel";
import { Diagram } from "../diagram/Diagram";
import { useStable } from "../lib/useStable";
import { FollowNotice } from "./FollowNotice";
import { useEscape } from "./useEscape";
import { readSelection } from "./view";

type Props = Omit<ComponentProps<typeof Diagram>, "display" | "selection" | "children"> & {
  columns: boolean;
  /** Undefined in a view that cannot be narrowed to a column's path. */
  pathOnly?: boolean;
};

/** A diagram of stored lineage, beside the details of what is selected in it. */
export function Workspace({ columns, pathOnly, ...diagram }: Props) {
  const params = useParams();
  const { actions, graph, trail } = diagram;
  const display = useStable({
    columns,
    jobs: params.has("jobs"),
    indirect: params.has("indirect"),
    formulas: pathOnly,
    whole: pathOnly,
  });
  const selection = useStable(readSelection(params));

  useEscape(actions, selection);

  return (
    <div className="workspace">
      <Diagram
        {...diagram}
        subject={JSON.stringify([diagram.subject, columns, display.jobs])}
        display={display}
        selection={selection}
      >
        {trail && columns && (
          <FollowNotice column={trail.start} pathOnly={pathOnly} onStop={() => actions.follow(undefined)} />
        )}
      </Diagram>
      {selection && <DetailsPanel selection={selection} graph={graph} actions={actions} />}
    </div>
  );
}
