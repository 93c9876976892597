import type { Definition, Edit } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { Grid } from "../ui/Grid";
import { JobLinks, TableName } from "../ui/Name";
import { Some } from "../ui/Some";
import "./History.css";

const tones = { added: "good", removed: "danger", changed: "warning" };

interface Props {
  table: string;
  /** They share their moment, and there is at least one. */
  edits: Edit[];
  begins: string;
}

/** What one commit or ingest changed. */
export function Moment({ table, edits, begins }: Props) {
  const { history: text, utc } = useText();
  const { date, by, commit, author, subject, first } = edits[0]!;
  const before = new Date(Date.parse(date) - 1000);
  const since = before >= new Date(begins) ? before.toISOString().replace(/\.\d+/, "") : undefined;
  const name = ({ what, name: own }: Edit) =>
    what === "column" ? (
      <Link className="mono plain-link" to={urls.history({ table, column: own })}>
        {own}
      </Link>
    ) : (
      what !== "rows" && (
        <Link className="plain-link" to={urls.history({ table: own })}>
          <TableName name={own} />
        </Link>
      )
    );
  return (
    <article className="sheet moment">
      <header className="sheet-head">
        <h2>{by === "commit" && !first ? subject || text.causes.commit : first ? text.first : text.causes[by]}</h2>
        <span className="muted">{[utc(date), !first && author].filter(Boolean).join(" · ")}</span>
        {commit && (
          <span className="tag mono" title={by === "commit" ? commit : text.checkedOut}>
            {commit.slice(0, 8)}
          </span>
        )}
        <Link className="link push" to={urls.graph({ table, asOf: date, since })}>
          {text.graph}
        </Link>
      </header>
      <Grid
        items={edits}
        size={10}
        headless
        columns={[
          {
            title: text.change,
            cell: (e) => <span className={`tag ${tones[e.change]}`}>{text.changes[e.change]}</span>,
            className: "ordinal",
          },
          {
            title: text.what,
            cell: (e) => <span className="muted">{text.aspects[e.what]}</span>,
            plain: true,
            className: "ordinal",
          },
          { title: text.name, cell: name, plain: true, className: "quarter" },
          { title: text.formula, cell: (e) => <Definitions {...e} />, plain: true, className: "formulas" },
        ]}
      />
      <footer className="sheet-foot">
        <JobLinks ids={[...new Set(edits.flatMap((e) => e.jobs))]} />
      </footer>
    </article>
  );
}

// A definition is the formulas of several statements, or several joins and filters.
const partsOf = (definition?: Definition) => definition?.formula?.split("; ") ?? [];

function Definitions({ what, change, before, after }: Edit) {
  const text = useText().history;
  // The columns behind a formula, and its type, are told only where they make the difference.
  function told(own: Definition = {}, other?: Definition) {
    const { formula, type, from = [] } = own;
    const shared = new Set(partsOf(other));
    const parts = partsOf(own).filter((part) => what !== "rows" || !shared.has(part));
    const same = partsOf(own).length - parts.length;
    const notes = [
      other && formula === other.formula && from.join() !== (other.from ?? []).join() && text.from(from.join(", ")),
      !formula && other?.formula && what !== "rows" && text.unfed,
      same > 0 && text.unchanged(same),
      type !== other?.type && type,
    ];
    const note = notes.filter(Boolean).join(" · ");
    return (
      <Some atFirst={4} after={note && <span className="muted">{note}</span>}>
        {parts.map((part, i) => (
          <code key={i} className={other && !shared.has(part) ? "differs" : undefined}>
            {part}
          </code>
        ))}
      </Some>
    );
  }
  if (change !== "changed") return told(before ?? after);
  return (
    <dl className="facts">
      <dt>{text.before}</dt>
      <dd className="before">{told(before, after ?? {})}</dd>
      <dt>{text.after}</dt>
      <dd className="after">{told(after, before ?? {})}</dd>
    </dl>
  );
}
