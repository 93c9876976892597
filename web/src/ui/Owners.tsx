import { UserRound } from "lucide-react";
import type { Owner } from "../api/types";
import { useText } from "../i18n";
import { groupBy } from "../lib/collections";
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
  const told = origins.map(({ from, file, line }) => {
    const [kind, place] = [text.from[from] ?? from, [file, line].filter(Boolean).join(":")];
    return !file ? kind : file.endsWith(from) ? place : `${kind}, ${place}`;
  });
  return (
    <Some atFirst={1}>
      {[...new Set(told)].map((origin) => (
        <span key={origin} className="muted origin">
          {origin}
        </span>
      ))}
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
