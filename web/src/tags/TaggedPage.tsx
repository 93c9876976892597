import { answer, api } from "../api/client";
import { useTagged } from "../api/queries";
import type { TaggedColumn, Tagging } from "../api/types";
import { Link } from "../app/Link";
import { oneOf, update, useParams } from "../app/router";
import { urls } from "../app/urls";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { DoubtSheet } from "../impact/DoubtSheet";
import { Truncated } from "../impact/ReachedSheet";
import { pathOf } from "../lib/names";
import { Segmented } from "../ui/Controls";
import { FilteredSheet } from "../ui/FilteredSheet";
import { ListTools } from "../ui/ListTools";
import { TableName } from "../ui/Name";
import { PageHead } from "../ui/Sheet";
import { Answer } from "../ui/States";
import { ArrivalTag } from "./ArrivalTag";
import "./Tags.css";

const arrivals = ["tagged", "copy", "derived", "masked"] as const;
const nameOf = ({ table, column, field }: Pick<TaggedColumn, "table" | "column" | "field">) =>
  pathOf(table, column, field);
const placeOf = ({ file, line }: TaggedColumn["rule"]) => [file, line].filter(Boolean).join(":");

/** Every column that a tag's values reach, and how they get there. */
export function TaggedPage() {
  const { tags: text, nav } = useText();
  const params = useParams();
  const tag = params.get("tag") ?? "";
  const tagged = useTagged({ tag, limit: params.has("all") ? 0 : 10_000 });
  const query = { tag, limit: 0, format: "csv" } as const;
  const load = () => answer(api.GET("/api/v1/tagged", { params: { query }, parseAs: "text" }));
  const counts = tagged.data?.counts;
  const back = (
    <Link className="link" to="/tags">
      ← {nav.tags}
    </Link>
  );
  useTitle(`${text.tag}: ${tag}`);
  return (
    <div className="page wide">
      <PageHead
        above={back}
        title={tag}
        below={counts && text.summary(counts.tagged, counts.copy + counts.derived + counts.masked, counts.tables)}
        tools={<ListTools name={`${tag}-tagged`} load={load} />}
      />
      <Answer query={tagged} suggest={(name) => urls.tagged(name)}>
        {(tagging) => <Reach tagging={tagging} />}
      </Answer>
    </div>
  );
}

function Reach({ tagging: { tag, counts, columns, unmatched, doubts, truncated } }: { tagging: Tagging }) {
  const { tags: text, files, kinds, table: tableText, job, number } = useText();
  const arrives = oneOf(useParams().get("arrives"), arrivals);
  const column = (each: TaggedColumn) => (
    <Link className="plain-link" to={urls.column({ table: each.table, column: pathOf(each.column, each.field), tag })}>
      <TableName name={each.table} part={pathOf(each.column, each.field)} />
    </Link>
  );
  const arrival = (each: TaggedColumn) => (
    <div className="row">
      <ArrivalTag {...each} />
      {each.mask && <span className="mono muted">{each.mask}</span>}
    </div>
  );
  return (
    <>
      <div>
        <Segmented
          label={text.arrives}
          value={arrives ?? "all"}
          options={[
            ["all", files.all],
            ...arrivals.map((each) => [each, `${text.arrivals[each]} ${number(counts[each])}`] as const),
          ]}
          onChange={(value) => update({ arrives: value !== "all" && value })}
        />
      </div>
      {truncated && <Truncated told={text.truncated} />}
      <FilteredSheet
        title={tableText.columns}
        hint={arrives && text.meanings[arrives]}
        items={arrives ? columns.filter((each) => each.arrives === arrives) : columns}
        size={50}
        textsOf={(each) => [nameOf(each), each.mask, ...(each.path ?? []).map(nameOf)]}
        columns={[
          { title: kinds.column, cell: column },
          { title: text.arrives, cell: arrival, plain: true },
          { title: text.way, cell: (each) => <Way {...each} /> },
        ]}
      />
      <FilteredSheet
        title={text.unmatched}
        hint={text.unmatchedHint}
        items={unmatched}
        textsOf={(rule) => [rule.pattern, rule.file]}
        columns={[
          { title: text.rule, cell: (rule) => <span className="mono">{rule.pattern}</span> },
          { title: job.file, cell: (rule) => <span className="mono muted">{placeOf(rule)}</span> },
        ]}
      />
      <DoubtSheet gaps={doubts} />
    </>
  );
}

/** The columns that come before one, or else the rule that tags it. Each leads to the SQL that passes it on. */
function Way({ path = [], rule }: TaggedColumn) {
  const text = useText().tags;
  if (path.length < 2) return <span className="muted origin">{text.byRule(rule.pattern, placeOf(rule))}</span>;
  return (
    <ol className="way">
      {path.slice(1).map((to, i) => {
        const from = path[i]!;
        const edge = [from.table, to.table, from.column, to.column];
        return (
          <li key={i}>
            <Link
              className="mono plain-link"
              to={urls.column({ table: to.table, column: to.column, edge })}
              title={text.toSql}
            >
              {nameOf(from)} <span className="muted">→</span>
            </Link>
          </li>
        );
      })}
    </ol>
  );
}
