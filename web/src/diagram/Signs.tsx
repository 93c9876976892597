import { EyeOff, Tag } from "lucide-react";
import type { Change } from "../graph/model";
import { useText } from "../i18n";
import { signs } from "./emphasis";

export function ChangeSign({ change }: { change: Change }) {
  const label = useText().legend[change];
  return (
    <span className={`change-sign ${change}`} role="img" aria-label={label} title={label}>
      {signs[change]}
    </span>
  );
}

export function TagSign({ masked }: { masked: boolean }) {
  const text = useText().graph;
  const Icon = masked ? EyeOff : Tag;
  return (
    <Icon
      className={masked ? "muted" : "tag-mark"}
      size={12}
      role="img"
      aria-label={masked ? text.arrives.masked : text.holdsTag}
    />
  );
}
