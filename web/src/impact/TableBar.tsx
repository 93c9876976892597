import { History, List, ListOrdered, Route, Workflow } from "lucide-react";
import { Link } from "../app/Link";
import { usePath } from "../app/router";
import { urls } from "../app/urls";
import type { ColumnRef } from "../graph/model";
import { useText } from "../i18n";
import { TableName } from "../ui/Name";
import { useAsOf } from "./Past";
import "./Impact.css";

interface Props {
  table: string;
  column?: ColumnRef;
  kind?: string;
  comment?: string;
}

/** Names the chosen table, and leads between the views of it. */
export function TableBar({ table, column, kind, comment }: Props) {
  const text = useText().nav;
  const path = usePath();
  const subject = { table, ...column };
  const asOf = useAsOf();
  const views = [
    [urls.graph({ ...subject, asOf }), Workflow, text.graph],
    [urls.impact({ ...subject, asOf }), List, text.impact],
    [urls.path({ from: table }), Route, text.path],
    [urls.order(subject), ListOrdered, text.order],
    [urls.history(subject), History, text.history],
  ] as const;
  return (
    <div className="bar table-bar">
      <h1>
        <TableName name={table} kind={kind} />
      </h1>
      {comment && (
        <span className="muted table-comment" title={comment}>
          {comment}
        </span>
      )}
      <nav className="segmented push" aria-label={text.views}>
        {views.map(([url, Icon, label]) => (
          <Link key={label} to={url} aria-current={url.startsWith(path) ? "page" : undefined}>
            <Icon size={14} />
            {label}
          </Link>
        ))}
      </nav>
    </div>
  );
}
