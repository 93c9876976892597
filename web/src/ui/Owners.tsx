import { UserRound } from "lucide-react";
import type { Owner } from "../api/types";
import { useText } from "../i18n";
import { groupBy } from "../lib/collections";
import { FilePath } from "./Name";
import { Some } from "./Some";

export function OwnerName({ name }: { name: string }) {
  return (
    <span className="name owner">
      <UserRound size={14} className="muted" />
      {name}
    </span>
  );
}

export function OwnerNames({ names = [] }: { names?: string[] }) {
  return (
    <Some atFirst={2}>
      {names.map((name) => (
        <OwnerName key={name} name={name} />
      ))}
    </Some>
  );
}

/** The places that make something an owner's. */
export function Origins({ origins }: { origins: Owner[] }) {
  const text = useText().owners;
  return (
    <Some atFirst={2}>
      {[...groupBy(origins, (origin) => origin.from)].map(([from, own]) => {
        const kind = text.from[from] ?? from;
        const places = [...new Set(own.flatMap(({ file, line }) => (file ? [line ? `${file}:${line}` : file] : [])))];
        const [only = ""] = places;
        const one = only.includes(from) ? only : [kind, only].filter(Boolean).join(", ");
        return (
          <span key={from} className="muted origin" title={places.join("\n")}>
            {places.length > 1 ? text.places(kind, places.length) : <FilePath path={one} />}
          </span>
        );
      })}
    </Some>
  );
}

/** The owners of a table or job, as a pair of a list of facts. */
export function OwnerFacts({ owners = [] }: { owners?: Owner[] }) {
  const text = useText().owners;
  if (owners.length === 0) return null;
  return (
    <>
      <dt>{text.title}</dt>
      <dd>
        {[...groupBy(owners, (owner) => owner.name)].map(([name, origins]) => (
          <div key={name} className="row some">
            <OwnerName name={name} />
            <Origins origins={origins} />
          </div>
        ))}
      </dd>
    </>
  );
}
