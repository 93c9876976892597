import { SearchX } from "lucide-react";
import { useDatabase } from "../api/queries";
import { useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { systemOf } from "../lib/names";
import { TableLink } from "../ui/Name";
import { PageHead } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { ListSheet, useListQuery } from "./ListSheet";

export function DatabasePage() {
  const text = useText();
  const name = useParams().get("name") ?? "";
  const title = text.home.database(name);
  useTitle(title);
  const { query, onMore } = useListQuery();
  const answer = useDatabase({ name, ...query });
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
              nameOf={(table) => table.name}
              columns={[
                { title: text.kinds.table, cell: (table) => <TableLink name={table.name} kind={table.kind} /> },
                { title: text.directions.upstream, cell: (table) => text.number(table.upstream ?? 0), numeric: true },
                {
                  title: text.directions.downstream,
                  cell: (table) => text.number(table.downstream ?? 0),
                  numeric: true,
                },
              ]}
            />
          </div>
        )
      }
    </Answer>
  );
}
