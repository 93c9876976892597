import { ArrowRightFromLine } from "lucide-react";
import { getHistory, useHistory } from "../api/queries";
import type { Blame, Edit } from "../api/types";
import { update, useParams } from "../app/router";
import { useText } from "../i18n";
import { Truncated } from "../impact/ReachedSheet";
import { SubjectBars, useSubject } from "../impact/SubjectBars";
import { groupBy, keyOf } from "../lib/collections";
import { pathOf } from "../lib/names";
import { Toggle } from "../ui/Controls";
import { ListTools } from "../ui/ListTools";
import { Paged } from "../ui/Paged";
import { Answer } from "../ui/States";
import { useFilter } from "../ui/useFilter";
import { Moment } from "./Moment";

const header = [
  "date",
  "by",
  "commit",
  "author",
  "subject",
  "change",
  "what",
  "name",
  "before",
  "after",
  "type_before",
  "type_after",
  "from_before",
  "from_after",
  "jobs",
];
const rowOf = ({ before, after, ...e }: Edit) => [
  e.date,
  e.by,
  e.commit,
  e.author,
  e.subject,
  e.change,
  e.what,
  e.name,
  before?.formula,
  after?.formula,
  before?.type,
  after?.type,
  before?.from?.join("\n"),
  after?.from?.join("\n"),
  e.jobs.join("\n"),
];

/** How a table or column came to be as it is. */
export function HistoryPage() {
  const { history: text, nav } = useText();
  const params = useParams();
  const { table, column, suggest } = useSubject();
  const request = { table, column, readers: params.has("readers") };
  const history = useHistory({ ...request, limit: params.has("all") ? 0 : 1000 });
  const load = async () => [header, ...(await getHistory({ ...request, limit: 0 })).changes.map(rowOf)];
  return (
    <>
      <SubjectBars title={nav.history}>
        <Toggle
          icon={ArrowRightFromLine}
          label={text.readers}
          hint={text.readersHint}
          on={request.readers}
          onChange={(readers) => update({ readers })}
        />
        <ListTools name={`${pathOf(table, column)}-history`} load={load} />
      </SubjectBars>
      <Answer query={history} suggest={suggest}>
        {(blame) => <Moments blame={blame} />}
      </Answer>
    </>
  );
}

function Moments({ blame: { table, changes, begins, truncated } }: { blame: Blame }) {
  const { history: text, states, utc } = useText();
  const shown = useFilter(changes, (e) => [
    e.name,
    e.commit,
    e.author,
    e.subject,
    e.before?.formula,
    e.after?.formula,
    ...e.jobs,
  ]);
  const moments = [...groupBy(shown, ({ date, by, commit, first }) => keyOf(date, by, commit, String(first)))];
  return (
    <div className="page">
      {shown.length === 0 && <p className="muted">{changes.length > 0 ? states.noMatch : text.none}</p>}
      <Paged items={moments} size={20}>
        {(part) => part.map(([key, edits]) => <Moment key={key} table={table} edits={edits} begins={begins} />)}
      </Paged>
      {truncated ? <Truncated told={text.truncated} /> : <p className="muted">{text.begins(utc(begins))}</p>}
    </div>
  );
}
