import { type CSSProperties, memo, type MouseEvent, use, useMemo, useState } from "react";
import type { EdgeRef } from "../graph/model";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { classes } from "../ui/classes";
import { InteractionContext } from "./context";
import { unfold } from "./display";
import { edgeOf, joinStrands, litStrands, selectedStrands, signs, strandsAt } from "./emphasis";
import type { Spot } from "./geometry";
import { groupId } from "./groups";
import type { Scene } from "./scene";
import type { Strand, Trunk, Wire } from "./wires";

type Pick = (event: MouseEvent, edge: EdgeRef) => void;

/** All edges and, over them, those of the hovered card or column, the followed column and the selection. */
export function WireLayer({ scene: { wires, trunks }, hovered }: { scene: Scene; hovered?: Spot }) {
  const { actions, trail, selection } = use(InteractionContext);
  const pick = useMemo<Pick>(
    () => (event, edge) => {
      event.stopPropagation();
      actions.select({ edge });
    },
    [actions],
  );
  const all = useMemo(
    () => [
      ...trunks.map((trunk) => <TrunkView key={trunk.id} trunk={trunk} pick={pick} />),
      ...wires.filter(({ boxed }) => !boxed).map((wire) => <WireView key={wire.id} wire={wire} pick={pick} />),
    ],
    [wires, trunks, pick],
  );
  const lit = useMemo(
    () =>
      wires.flatMap((wire) =>
        litStrands(wire, trail).map((strand) => <StrandView key={wire.id + strand.path} {...{ wire, strand, pick }} />),
      ),
    [wires, trail, pick],
  );
  const selected = wires.flatMap((wire) => selectedStrands(wire, selection));
  const spot = hovered ?? (selection && "table" in selection ? { card: selection.table } : undefined);
  const near = spot && !trail ? wires.flatMap((wire) => strandsAt(wire, spot)) : [];

  return (
    <svg className="wires" aria-hidden>
      <g className="wires-halo">
        <Strands strands={selected} />
      </g>
      <g className={classes("wires-all", { dim: trail })}>{all}</g>
      <g className={classes("wires-near", { preview: spot?.column })}>
        <Strands strands={near} />
      </g>
      <g className="wires-lit">{lit}</g>
      <g className="wires-selected">
        <Strands strands={selected} />
      </g>
    </svg>
  );
}

/** A wire is a few paths until the pointer is over it; only then does each strand become a target of its own. */
const WireView = memo(function WireView({ wire, pick }: { wire: Wire; pick: Pick }) {
  const { actions } = use(InteractionContext);
  const [apart, setApart] = useState(false);
  const { resting, link, call } = wire;
  const onClick = (event: MouseEvent) => {
    event.stopPropagation();
    if (call) actions.select({ job: link.jobs[0]! });
    else pick(event, edgeOf(wire, resting.length === 1 ? resting[0] : undefined));
  };
  return (
    <g
      className={classes("wire", { returning: wire.returning && !call, call })}
      data-from={link.from}
      data-to={link.to}
      onClick={onClick}
      onPointerEnter={() => setApart(!call)}
      onPointerLeave={() => setApart(false)}
    >
      <Strands strands={resting} />
      <path className="wire-target" d={resting.map((strand) => strand.path).join("")} />
      {apart && resting.map((strand) => <StrandView key={strand.path} wire={wire} strand={strand} pick={pick} />)}
    </g>
  );
});

/** A click selects its edge if it has just one, and else opens the boxes at its ends. */
function TrunkView({ trunk: { wires, groups, strand, returning }, pick }: { trunk: Trunk; pick: Pick }) {
  const text = useText().graph;
  function onClick(event: MouseEvent) {
    event.stopPropagation();
    if (wires.length === 1) pick(event, edgeOf(wires[0]!));
    else unfold(Object.fromEntries(groups.map((group) => [groupId(group), { open: true }])));
  }
  return (
    <g className={classes("trunk", { returning })} onClick={onClick}>
      <title>
        {some(
          wires.map(({ from, to }) => `${from} → ${to}`),
          text.moreColumns,
        )}
      </title>
      <Strands strands={[strand]} />
      <path className="wire-target" d={strand.path} />
    </g>
  );
}

function StrandView({ wire, strand, pick }: { wire: Wire; strand: Strand; pick: Pick }) {
  const text = useText().graph;
  const edge = edgeOf(wire, strand);
  const ends = strand.edges.map(
    (each) => `${pathOf(edge.from, each.from, each.fromField)} → ${pathOf(edge.to, each.to, each.toField)}`,
  );
  return (
    <g className="strand" data-from={pathOf(edge.from, edge.fromColumn)} data-to={pathOf(edge.to, edge.toColumn)}>
      <title>{ends.length > 0 ? some([...new Set(ends)], text.moreColumns) : `${edge.from} → ${edge.to}`}</title>
      <Strands strands={[strand]} />
      <path className="wire-target" d={strand.path} onClick={(event) => pick(event, edge)} />
    </g>
  );
}

const mostLines = 12;

function some(lines: string[], more: (count: number) => string): string {
  return [...lines.slice(0, mostLines), ...(lines.length > mostLines ? [more(lines.length - mostLines)] : [])].join(
    "\n",
  );
}

function Strands({ strands }: { strands: Strand[] }) {
  return joinStrands(strands).flatMap(({ key, line, swell, change, path, marks, signsAt }) => [
    <path
      key={key}
      className={classes("wire-line", line, change ?? "")}
      d={path}
      style={swell ? ({ "--swell": swell } as CSSProperties) : undefined}
    />,
    <path key={`${key} marks`} className={classes("wire-marks", change ?? "")} d={marks} />,
    ...signsAt.map(({ x, y }, i) => (
      <g key={`${key} ${i}`} className={`wire-sign ${change}`} transform={`translate(${x} ${y})`}>
        <circle r="7" />
        <text>{signs[change!]}</text>
      </g>
    )),
  ]);
}
