import { useState } from "react";
import { useTableTags } from "../api/queries";
import type { Column, InheritedComment } from "../api/types";
import { useText } from "../i18n";
import { groupBy, keyOf, uniqueBy } from "../lib/collections";
import { pathOf } from "../lib/names";
import { ArrivalTag } from "../tags/ArrivalTag";
import { Filter } from "../ui/Controls";
import { Paged } from "../ui/Paged";

const size = 16;

interface Props {
  table: string;
  columns: Column[];
  inherited: InheritedComment[];
  onPick: (name: string) => void;
}

export function ColumnList({ table, columns, inherited, onPick }: Props) {
  const { table: text, tags: tagText, states, message } = useText();
  const [filter, setFilter] = useState("");
  const tagging = useTableTags(table);
  const all = uniqueBy(tagging.data?.columns ?? [], ({ tag, column }) => keyOf(tag, column));
  // A tag that every column has in the same way is told once.
  const alike = [...groupBy(all, ({ tag, arrives, doubted }) => keyOf(tag, arrives, String(doubted))).values()];
  const isShared = (group: typeof all) =>
    columns.length > 1 && columns.every(({ name }) => group.some(({ column }) => column === name));
  const shared = alike.filter(isShared).map((group) => group[0]!);
  const tagsOf = groupBy(alike.filter((group) => !isShared(group)).flat(), ({ column }) => column);
  const borrowed = new Map(inherited.map((each) => [each.column, each]));
  const wanted = filter.trim().toLowerCase();
  const matching = columns
    .map((column) => ({
      ...column,
      from: borrowed.get(column.name),
      tags: tagsOf.get(column.name) ?? [],
    }))
    .filter(({ name, comment, from, tags }) =>
      [name, comment, from?.comment, ...tags.map(({ tag }) => tag)].some((each) =>
        each?.toLowerCase().includes(wanted),
      ),
    );
  return (
    <>
      {shared.length > 0 && (
        <p className="row tags">
          <span className="muted">{tagText.everyColumn}</span>
          {shared.map((each) => (
            <ArrivalTag key={each.tag} {...each} />
          ))}
        </p>
      )}
      {columns.length > size && <Filter label={text.filterColumns} value={filter} onChange={setFilter} />}
      {tagging.error && <p role="alert">{tagText.notLoaded(message(tagging.error.message))}</p>}
      {matching.length === 0 && <p className="muted">{states.noMatch}</p>}
      <Paged items={matching} size={size}>
        {(part) => (
          <div className="picks" aria-busy={tagging.isPending}>
            {part.map(({ name, type, comment, partition, from, tags }) => (
              <button key={name} className="column" title={text.follow} onClick={() => onPick(name)}>
                <span className="column-words">
                  <span className="mono">{name}</span>
                  {partition && <span className="tag">{text.partition}</span>}
                  {tags.map((each) => (
                    <ArrivalTag key={each.tag} {...each} />
                  ))}
                  {comment && <span className="muted">{comment}</span>}
                  {from && (
                    <span className="muted">
                      {from.comment} <small>{text.inherited(pathOf(from.fromTable, from.fromColumn))}</small>
                    </span>
                  )}
                </span>
                <span className="mono muted push">{type}</span>
              </button>
            ))}
          </div>
        )}
      </Paged>
    </>
  );
}
