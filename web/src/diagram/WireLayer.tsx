import { memo, type MouseEvent, use, useMemo, useState } from "react";
import type { EdgeRef } from "../graph/model";
import { pathOf } from "../lib/names";
import { classes } from "../ui/classes";
import { InteractionContext } from "./context";
import { edgeOf, isOnTrail, isSelected, joinStrands } from "./emphasis";
import type { Spot } from "./geometry";
import type { Strand, Wire } from "./wires";

type Pick = (event: MouseEvent, edge: EdgeRef) => void;

/** All edges and, over them, those of the hovered card or column, the followed column and the selection. */
export function WireLayer({ wires, hovered }: { wires: Wire[]; hovered?: Spot }) {
  const { actions, trace, trail, selection } = use(InteractionContext);
  const pick = useMemo<Pick>(
    () => (event, edge) => {
      event.stopPropagation();
      actions.select({ edge });
    },
    [actions],
  );
  const all = useMemo(() => wires.map((wire) => <WireView key={wire.id} wire={wire} pick={pick} />), [wires, pick]);
  const lit = wires.flatMap((wire) =>
    wire.strands.filter((strand) => isOnTrail(wire, strand, trail)).map((strand) => ({ wire, strand })),
  );
  const selected = wires.flatMap((wire) => wire.strands.filter((strand) => isSelected(wire, strand, selection)));
  const card = hovered?.card ?? (selection && "table" in selection ? selection.table : undefined);
  const preview = !trail && hovered?.column !== undefined && trace({ table: hovered.card, column: hovered.column });
  const isNear = (wire: Wire, strand: Strand) =>
    preview ? isOnTrail(wire, strand, preview) : !trail && (wire.from === card || wire.to === card);

  return (
    <svg className="wires" aria-hidden>
      <g className="wires-halo">
        <Strands strands={selected} />
      </g>
      <g className={classes("wires-all", { dim: trail })}>{all}</g>
      <g className={classes("wires-near", { preview })}>
        <Strands strands={wires.flatMap((wire) => wire.strands.filter((strand) => isNear(wire, strand)))} />
      </g>
      <g className="wires-lit">
        {lit.map(({ wire, strand }) => (
          <StrandView key={wire.id + strand.path} wire={wire} strand={strand} pick={pick} />
        ))}
      </g>
      <g className="wires-selected">
        <Strands strands={selected} />
      </g>
    </svg>
  );
}

/** A wire is a few paths until the pointer is over it; only then does each strand become a target of its own. */
const WireView = memo(function WireView({ wire, pick }: { wire: Wire; pick: Pick }) {
  const [apart, setApart] = useState(false);
  return (
    <g
      className={classes("wire", { returning: wire.returning })}
      data-from={wire.link.from}
      data-to={wire.link.to}
      onClick={(event) => pick(event, edgeOf(wire, wire.strands.length === 1 ? wire.strands[0] : undefined))}
      onPointerEnter={() => setApart(true)}
      onPointerLeave={() => setApart(false)}
    >
      <Strands strands={wire.strands} />
      <path className="wire-target" d={wire.strands.map((strand) => strand.path).join("")} />
      {apart && wire.strands.map((strand) => <StrandView key={strand.path} wire={wire} strand={strand} pick={pick} />)}
    </g>
  );
});

function StrandView({ wire, strand, pick }: { wire: Wire; strand: Strand; pick: Pick }) {
  const edge = edgeOf(wire, strand);
  const ends = strand.edges.map(
    (each) => `${pathOf(edge.from, each.from, each.fromField)} → ${pathOf(edge.to, each.to, each.toField)}`,
  );
  return (
    <g className="strand" data-from={pathOf(edge.from, edge.fromColumn)} data-to={pathOf(edge.to, edge.toColumn)}>
      <title>{edge.fromColumn ? [...new Set(ends)].join("\n") : `${edge.from} → ${edge.to}`}</title>
      <Strands strands={[strand]} />
      <path className="wire-target" d={strand.path} onClick={(event) => pick(event, edge)} />
    </g>
  );
}

function Strands({ strands }: { strands: Strand[] }) {
  const { solid, dashed, marks } = joinStrands(strands);
  return (
    <>
      {solid && <path className="wire-line" d={solid} />}
      {dashed && <path className="wire-line indirect" d={dashed} />}
      {marks && <path className="wire-marks" d={marks} />}
    </>
  );
}
