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
