import type { Card } from "./cards";
import type { Interaction } from "./context";

/** Whether a card steps back behind a followed column, or else behind the holders of a tag. */
export function isDim({ id, table }: Card, { trail, tag }: Pick<Interaction, "trail" | "tag">): boolean {
  return trail ? !trail.columns.has(id) : tag !== undefined && !table?.tagged;
}
