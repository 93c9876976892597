import type { ReactNode } from "react";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { Some } from "../ui/Some";
import { useAsOf } from "./Past";

/** Columns of one table, each leading to its own impact. */
export function ColumnNames({ table, names, after }: { table: string; names: string[]; after?: ReactNode }) {
  const asOf = useAsOf();
  return (
    <Some atFirst={5} after={after}>
      {names.map((column) => (
        <Link key={column} className="mono plain-link" to={urls.impact({ table, column, asOf })}>
          {column}
        </Link>
      ))}
    </Some>
  );
}
