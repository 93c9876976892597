import { SearchX } from "lucide-react";
import { getDatabase, useDatabase } from "../api/queries";
import { useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { systemOf } from "../lib/names";
import { TableLink } from "../ui/Name";
import { PageHead } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { useListQuery } from "../ui/useFilter";
import { ListSheet } from "./ListSheet";

export function DatabasePage() {
  const text = useText();
  const name = useParams().get("name") ?? "";
  const title = text.home.database(name);
  useTitle(title);
  const { query, onMore } = useListQuery();
  const answer = useDatabase({ name, ...query });
  async function load() {
    const { tables } = await getDatabase({ name, limit: 0 });
    const rows = tables.map((table) => [table.name, table.kind, table.upstream ?? 0, table.downstream ?? 0]);
    return [["table", "kind", "upstream", "downstream"], ...rows];
  }
  return (
    <Answer query={answer}>
      {({ tables, total }) =>
        total === 0 && !query.q && !answer.isPlaceholderData ? (
          <Empty icon={SearchX} title={text.home.noTables(title)} advice={text.states.searchInstead} />
        ) : (
          <div className="page">
            <PageHead above={systemOf(name) || text.legend.warehouse} title={title} below={text.home.databaseAbout} />
            <ListSheet
              title={text.count.tables(total)}
              items={tables}
              total={total}
              onMore={onMore}
              csv={{ name: title, load }}
              columns={[
                { title: text.kinds.table, cell: (table) => <TableLink name={table.name} kind={table.kind} /> },
                {
                  title: text.directions.upstream,
                  cell: (table) => text.number(table.upstream ?? 0),
                  className: "number",
                },
                {
                  title: text.directions.downstream,
                  cell: (table) => text.number(table.downstream ?? 0),
                  className: "number",
                },
              ]}
            />
          </div>
        )
      }
    </Answer>
  );
}
