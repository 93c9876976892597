import { useQuery } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { update } from "../app/router";
import { useText } from "../i18n";
import { Segmented, Select } from "../ui/Controls";
import { DateControls } from "./DateControls";
import { DisplayControls } from "./DisplayControls";
import type { Scope } from "./view";

export function GraphToolbar({ scope, columns }: { scope: Scope; columns: boolean }) {
  const { toolbar: text, directions } = useText();
  const depths = [...new Set([1, 2, 3, 4, 6, 10, scope.depth || 1])].sort((a, b) => a - b);
  const known = useQuery({ queryKey: ["tags"], queryFn: () => answer(api.GET("/api/v1/tags")) }).data?.tags ?? [];
  const tags = [...new Set([...known.map(({ name }) => name), ...(scope.tag ? [scope.tag] : [])])];
  const hide = (pattern: string) => update({ hide: pattern.trim() || undefined });
  return (
    <div className="bar">
      <fieldset className="bar-part" disabled={scope.pathOnly && scope.column !== undefined}>
        <Segmented
          label={text.direction}
          value={scope.direction}
          options={[
            ["upstream", directions.upstream],
            ["both", text.both],
            ["downstream", directions.downstream],
          ]}
          onChange={(direction) => update({ direction: direction !== "both" && direction, grow: undefined })}
        />
        <Select
          label={text.depth}
          value={String(scope.depth)}
          options={[...depths.map((depth) => [`${depth}`, `${depth}`] as const), ["0", text.all]]}
          onChange={(depth) => update({ depth, grow: undefined })}
        />
      </fieldset>
      <span className="divider" />
      <DisplayControls columns={columns} />
      <span className="divider" />
      <label className="field" title={text.hideHint}>
        {text.hide}
        <input
          key={scope.hide}
          className="input"
          size={18}
          spellCheck={false}
          placeholder={text.hideExample}
          defaultValue={scope.hide}
          onBlur={(event) => hide(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && hide(event.currentTarget.value)}
        />
      </label>
      {tags.length > 0 && (
        <Select
          label={text.tag}
          value={scope.tag ?? ""}
          options={[["", text.noTag], ...tags.map((tag) => [tag, tag] as const)]}
          onChange={(tag) => update({ tag: tag || undefined })}
        />
      )}
      <DateControls asOf={scope.asOf} since={scope.since} />
    </div>
  );
}
