import type { Overview } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { groupBy } from "../lib/collections";
import { KindIcon } from "../ui/KindIcon";
import { Paged } from "../ui/Paged";
import { Sheet } from "../ui/Sheet";

export function Databases({ databases, sources }: Pick<Overview, "databases" | "sources">) {
  const { home: text, upload, legend, count, number, time } = useText();
  const systems = [...groupBy(databases, (database) => database.system)].sort(([a], [b]) => a.localeCompare(b));
  const add = (
    <Link className="link" to="/upload">
      {upload.title}
    </Link>
  );
  return (
    <Sheet title={text.systems} tools={add}>
      <div className="sheet-body systems">
        {systems.map(([system, members]) => (
          <div key={system}>
            <h3 className="name">
              <KindIcon kind="database" name={members[0]?.name} size={14} />
              {system || legend.warehouse}
            </h3>
            <div className="row">
              <Paged items={members} size={18}>
                {(part) =>
                  part.map(({ name, tables }) => (
                    <Link key={name} className="chip" to={urls.database(name)} title={count.tables(tables)}>
                      <span className="mono">{text.database(name).replace(`${system}:`, "")}</span>
                      <span className="muted">{number(tables)}</span>
                    </Link>
                  ))
                }
              </Paged>
            </div>
          </div>
        ))}
      </div>
      {sources.length > 0 && (
        <p className="sheet-foot">
          {text.readFrom}
          {sources.map(({ name, ingested }) => (
            <span key={name}>
              <Link className="link in-text" to={urls.jobs({ source: name })}>
                {name}
              </Link>{" "}
              ({time(ingested)})
            </span>
          ))}
        </p>
      )}
    </Sheet>
  );
}
