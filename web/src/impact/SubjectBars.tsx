import type { ReactNode } from "react";
import { useTable } from "../api/queries";
import { update, urlWith, useParams, usePath } from "../app/router";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { Select } from "../ui/Controls";
import { useAsOf } from "./Past";
import { TableBar } from "./TableBar";

/** The table or column that the URL asks about, and where a name that the server suggests for it leads. */
export function useSubject() {
  const [params, path] = [useParams(), usePath()];
  const [table, column] = [params.get("table") ?? "", params.get("column") || undefined];
  const detail = useTable(table).data;
  const asOf = useAsOf();
  const suggest = (name: string) =>
    urlWith(path, detail && column ? { table, column: name, asOf } : { table: name, asOf });
  return { table, column, detail, suggest };
}

/** The head of a view of one table: its name, the choice of a column, and the view's own controls. */
export function SubjectBars({ title, children }: { title: string; children: ReactNode }) {
  const text = useText();
  const { table, column, detail } = useSubject();
  const columns = new Set([...(detail?.columns?.map(({ name }) => name) ?? []), ...(column ? [column] : [])]);
  useTitle(`${title}: ${table}`);
  return (
    <>
      <TableBar
        table={detail?.name ?? table}
        column={column ? { table, column } : undefined}
        kind={detail?.kind}
        comment={detail?.comment}
      />
      <div className="bar">
        <Select
          label={text.kinds.column}
          value={column ?? ""}
          options={[["", text.impact.wholeTable], ...[...columns].map((name) => [name, name] as const)]}
          onChange={(value) => update({ column: value || undefined })}
        />
        {children}
      </div>
    </>
  );
}
