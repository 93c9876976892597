import { ChevronDown, ChevronUp, CornerLeftUp, UserRound } from "lucide-react";
import { use } from "react";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { classes } from "../ui/classes";
import { KindIcon } from "../ui/KindIcon";
import type { Card } from "./cards";
import { InteractionContext } from "./context";
import { unfold } from "./display";
import { groupId } from "./groups";
import type { Row } from "./rows";
import { ChangeSign, TagSign } from "./Signs";

interface Props {
  card: Card;
  row: Row;
}

const rowsPerClick = 24;

const kinds = {
  owner: OwnerRow,
  job: JobRow,
  routine: JobRow,
  caller: JobRow,
  filter: FilterRow,
  column: ColumnRow,
  field: ColumnRow,
  formula: FormulaRow,
  more: MoreRow,
};

export function CardRow(props: Props) {
  const Kind = kinds[props.row.kind];
  return <Kind {...props} />;
}

function ColumnRow({ card, row }: Props) {
  const { graph: text, legend } = useText();
  const { actions, trail } = use(InteractionContext);
  const note = row.arrives ? text.arrives[row.arrives] : row.note;
  const lit = trail?.columns.get(card.id)?.has(row.name);
  const start = trail?.start.table === card.id && pathOf(trail.start.column, trail.start.field) === row.name;
  return (
    <button
      className={classes("card-row", row.change ?? "", {
        lit,
        faded: trail && !lit,
        tagged: row.arrives && row.arrives !== "masked",
        "card-field": row.kind === "field",
      })}
      style={{ height: row.height }}
      data-column={row.name}
      aria-label={row.name}
      aria-pressed={start}
      title={[row.name, row.column?.type, row.arrives && note, row.change && legend[row.change], row.column?.comment]
        .filter(Boolean)
        .join("\n")}
      onClick={() => actions.follow(start ? undefined : { table: card.id, column: row.name })}
    >
      <span className="card-label">{row.label.join("\n")}</span>
      {row.arrives && <TagSign masked={row.arrives === "masked"} />}
      {row.change && <ChangeSign change={row.change} />}
      <span className="card-note" data-note={note} />
    </button>
  );
}

function FormulaRow({ card, row: { name, label, height, edge } }: Props) {
  const { actions } = use(InteractionContext);
  return (
    <button
      className="card-row card-formula"
      style={{ height }}
      title={name}
      onClick={() => actions.select(edge ? { edge } : { table: card.id })}
    >
      {label.join("\n")}
    </button>
  );
}

function OwnerRow({ row }: Props) {
  const text = useText().graph;
  return (
    <div className="card-row card-owner" style={{ height: row.height }} title={text.ownedBy(row.name)}>
      <UserRound size={12} />
      {row.label.join("\n")}
    </div>
  );
}

function JobRow({ row: { kind, name, label, height } }: Props) {
  const text = useText().graph;
  const { actions } = use(InteractionContext);
  return (
    <button
      className={classes("card-row card-job", { "card-caller": kind === "caller" })}
      style={{ height }}
      title={kind === "caller" ? text.calledBy(name) : name}
      onClick={() => actions.select({ job: name })}
    >
      {kind === "caller" ? (
        <CornerLeftUp size={12} />
      ) : (
        <KindIcon kind={kind === "job" ? kind : "function"} size={12} />
      )}
      <span className="card-label">{label.join("\n")}</span>
    </button>
  );
}

function FilterRow({ card }: Props) {
  const text = useText();
  const unfolding = use(InteractionContext).unfolded.get(card.id);
  return (
    <input
      className="card-filter"
      type="search"
      aria-label={text.table.filterColumns}
      placeholder={text.table.filterColumns}
      value={unfolding?.filter ?? ""}
      onChange={(event) => unfold({ [card.id]: { ...unfolding, filter: event.target.value } })}
    />
  );
}

function MoreRow({ card: { id, open, rows, folded, listed } }: Props) {
  const text = useText().graph;
  const unfolding = use(InteractionContext).unfolded.get(id);
  const more = {
    ...unfolding,
    open: true,
    rows: open ? rows.filter(({ kind }) => kind === "column").length + rowsPerClick : undefined,
  };
  const box = listed && { [groupId(listed)]: { open: true } };
  return (
    <div className="card-row card-more">
      {folded > 0 && (
        <button onClick={() => unfold({ ...box, [id]: more })}>
          <ChevronDown size={12} />
          {text.moreColumns(folded)}
        </button>
      )}
      {open && Boolean(unfolding?.rows ?? unfolding?.filter) && (
        <button onClick={() => unfold({ [id]: { open: unfolding?.open } })}>
          <ChevronUp size={12} />
          {text.fewerColumns}
        </button>
      )}
    </div>
  );
}
