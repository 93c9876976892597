import { X } from "lucide-react";
import { Link } from "../app/Link";
import { update, useParams } from "../app/router";
import { urls } from "../app/urls";
import type { ColumnRef } from "../graph/model";
import { useText } from "../i18n";
import { pathOf } from "../lib/names";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/States";

interface Props {
  column: ColumnRef;
  pathOnly?: boolean;
  onStop: () => void;
}

export function FollowNotice({ column, pathOnly, onStop }: Props) {
  const text = useText().graph;
  const asOf = useParams().get("asOf") ?? undefined;
  const path = pathOf(column.column, column.field);
  return (
    <Notice>
      <span className="muted">{text.following}</span>
      <span className="mono">{pathOf(column.table, path)}</span>
      {pathOnly !== undefined && (
        <button className="link" onClick={() => update({ only: !pathOnly })}>
          {pathOnly ? text.inContext : text.pathOnly}
        </button>
      )}
      <Link className="link" to={urls.impact({ table: column.table, column: path, asOf })}>
        {text.whatBreaks}
      </Link>
      <IconButton icon={X} label={text.stopFollowing} onClick={onStop} />
    </Notice>
  );
}
