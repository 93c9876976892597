import type { Assessment, Owner, Usage } from "../api/types";
import { useText } from "../i18n";
import { uniqueBy } from "../lib/collections";
import { FilteredSheet } from "../ui/FilteredSheet";
import { StatementLink, TableLinks } from "../ui/Name";
import { Origins, OwnerName } from "../ui/Owners";
import { Some } from "../ui/Some";

interface Contact {
  /** None for the statements that nobody owns. */
  name?: string;
  origins: Owner[];
  uses: Usage[];
  tables: string[];
}

/** Who to tell of a change, each with what is theirs. */
export function OwnerSheet({ impact: { owners, unowned, knowsOwners, uses, deadEnds } }: { impact: Assessment }) {
  const text = useText().owners;
  const at = (list: Usage[], places: number[]) => places.flatMap((i) => list[i] ?? []);
  const contacts: Contact[] = owners.map((each) => ({
    ...each,
    uses: [...at(uses, each.uses), ...at(deadEnds, each.deadEnds)],
  }));
  if (knowsOwners && unowned.length > 0) contacts.push({ origins: [], uses: at(uses, unowned), tables: [] });

  const who = ({ name, origins }: Contact) =>
    name === undefined ? (
      <span className="tag warning">{text.nobody}</span>
    ) : (
      <>
        <OwnerName name={name} />
        <div className="under-name">
          <Origins origins={origins} />
        </div>
      </>
    );
  const statements = (contact: Contact) => (
    <Some atFirst={2}>
      {uniqueBy(contact.uses, ({ job, file, line }) => `${job} ${file} ${line}`).map((use, i) => (
        <div key={i}>
          <StatementLink {...use} logged={Boolean(use.runs)} />
        </div>
      ))}
    </Some>
  );
  return (
    <FilteredSheet
      title={text.toTell}
      items={contacts}
      textsOf={(contact) => [contact.name, ...contact.tables, ...contact.uses.flatMap(({ job, file }) => [job, file])]}
      columns={[
        { title: text.owner, cell: who, className: "quarter" },
        contacts.some((contact) => contact.uses.length > 0) && { title: text.statements, cell: statements },
        contacts.some((contact) => contact.tables.length > 0) && {
          title: text.tables,
          cell: ({ tables }) => <TableLinks names={tables} />,
        },
      ]}
    />
  );
}
