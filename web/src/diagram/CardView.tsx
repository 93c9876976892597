import { Braces, ChevronDown, ChevronUp, Hourglass, Parentheses, TriangleAlert, Variable } from "lucide-react";
import { memo, type MouseEvent, use } from "react";
import { directions, type GraphTable, holdsTag } from "../graph/model";
import { useText } from "../i18n";
import { classes } from "../ui/classes";
import { KindIcon } from "../ui/KindIcon";
import { CardRow } from "./CardRow";
import { InteractionContext } from "./context";
import { isDim } from "./dimming";
import { unfold } from "./display";
import type { PlacedCard } from "./geometry";
import { GrowButton } from "./GrowButton";
import { ChangeSign, TagSign } from "./Signs";
import "./Card.css";

const partIcons = { cte: Braces, subquery: Parentheses, temporary: Hourglass, variable: Variable };

export const CardView = memo(function CardView({ card }: { card: PlacedCard }) {
  const text = useText();
  const interaction = use(InteractionContext);
  const { actions, focus, selection, unfolded } = interaction;
  const { id, table, job = "", listed, open, x, y, width, height } = card;
  const name = table?.name ?? job;
  const own = table ? { table: name } : { job };
  const state = {
    focus: id === focus,
    selected: JSON.stringify(selection) === JSON.stringify(own),
    dim: isDim(card, interaction),
    bare: !card.rows.length,
    tagged: holdsTag(table),
    listed,
  };
  const PartIcon = table?.part && partIcons[table.part.kind];
  const grow = table && directions.map((direction) => <GrowButton key={direction} {...{ table, direction }} />);

  function onClick(event: MouseEvent) {
    actions.select(own);
    if (table && actions.centre && event.detail === 1) onSecondClick(() => actions.centre?.(name));
  }
  return (
    <div
      className={classes("card", `tone-${card.tone}`, table?.change ?? "", state)}
      style={{ left: x, top: y, width, height }}
      role="group"
      aria-label={name}
      data-id={id}
      data-kind={table?.part?.kind ?? table?.kind}
    >
      <div className="card-top" style={{ height: card.head }}>
        <div className="card-face">
          <button
            className="card-head"
            aria-label={name}
            title={[name, table?.comment].filter(Boolean).join("\n")}
            onClick={onClick}
          />
          {PartIcon ? (
            <PartIcon className="kind-icon" size={16} strokeWidth={1.75} />
          ) : (
            <KindIcon kind={table?.kind ?? (card.routine ? "function" : "job")} name={name} size={listed ? 13 : 16} />
          )}
          <span className="card-names">
            {table && !listed && (
              <span className="card-caption">
                {card.caption && <span>{card.caption}</span>}
                <span className="card-kind">{text.graph.kindOf(table, text.kinds[table.kind] ?? table.kind)}</span>
                <Marks table={table} />
              </span>
            )}
            <span className="card-title">{card.title.join("\n")}</span>
          </span>
          {table && listed && <Marks table={table} />}
        </div>
        {open !== undefined && (
          <button
            className="card-opener"
            aria-expanded={open}
            aria-label={text.graph.columnsOf(card.columns)}
            title={text.graph.columnsOf(card.columns)}
            onClick={() => unfold({ [id]: open ? { open: false } : { ...unfolded.get(id), open: true } })}
          >
            {text.number(card.columns)}
            {open ? <ChevronUp size={12} /> : <ChevronDown size={12} />}
          </button>
        )}
        {listed && grow}
      </div>
      {card.rows.map((row) => (
        <CardRow
          key={row.kind === "formula" || row.kind === "caller" ? row.top : `${row.kind} ${row.name}`}
          card={card}
          row={row}
        />
      ))}
      {!listed && grow}
    </div>
  );
});

function Marks({ table }: { table: GraphTable }) {
  const { gaps, tagged, change } = table;
  const text = useText();
  return (
    <span className="card-marks">
      {tagged && <TagSign masked={!holdsTag(table)} />}
      {Boolean(gaps) && (
        <TriangleAlert role="img" className="gap-mark" size={12} aria-label={text.count.gaps(gaps ?? 0)} />
      )}
      {change && <ChangeSign change={change} />}
    </span>
  );
}

/** The first click of a double one opens a panel and may move the card, so the second lands on anything. */
function onSecondClick(act: () => void) {
  const stop = new AbortController();
  const listen = (type: "mousedown" | "click") =>
    addEventListener(
      type,
      (event) => {
        if (event.detail !== 2) return stop.abort();
        event.preventDefault();
        event.stopPropagation();
        if (type === "mousedown") return;
        stop.abort();
        act();
      },
      { capture: true, signal: stop.signal },
    );
  listen("mousedown");
  listen("click");
}
