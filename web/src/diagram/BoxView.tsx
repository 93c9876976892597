import { ChevronDown, Maximize2, Minimize2 } from "lucide-react";
import { use } from "react";
import { useText } from "../i18n";
import { classes } from "../ui/classes";
import { InteractionContext } from "./context";
import { isDim } from "./dimming";
import { unfold } from "./display";
import { groupId } from "./groups";
import type { PlacedBox } from "./scene";
import "./Box.css";

const rowsPerClick = 30;

/** The frame around the cards of a group, which are drawn over it. */
export function BoxView({ box: { id, group, title, open, cards, folded, x, y, width, height } }: { box: PlacedBox }) {
  const text = useText();
  const interaction = use(InteractionContext);
  const dim = cards.every((card) => isDim(card, interaction));
  const rows = cards.length - folded.length + rowsPerClick;
  return (
    <div
      className={classes("box", `tone-${cards[0]!.tone}`, { open, dim })}
      style={{ left: x, top: y, width, height }}
      data-id={id}
    >
      <button
        className="box-head"
        aria-expanded={open}
        onClick={() => unfold({ [groupId(group)]: open ? {} : { open: true } })}
      >
        <span className="box-title" title={group}>
          {title}
        </span>
        <span className="box-count">{text.count.tables(cards.length)}</span>
        {open ? <Minimize2 size={12} /> : <Maximize2 size={12} />}
      </button>
      {folded.length > 0 && (
        <button className="box-more" onClick={() => unfold({ [groupId(group)]: { rows } })}>
          <ChevronDown size={12} />
          {text.graph.moreColumns(folded.length)}
        </button>
      )}
    </div>
  );
}
