import { createContext } from "react";
import type { ColumnRef, Direction, Selection } from "../graph/model";
import type { Trail } from "../graph/trail";
import type { Unfolding } from "./display";

/** What the user can do in a diagram. */
export interface Actions {
  select: (selection: Selection | undefined) => void;
  follow: (column: ColumnRef | undefined) => void;
  grow?: (table: string, direction: Direction) => void;
  centre?: (table: string) => void;
}

export interface Interaction {
  actions: Actions;
  unfolded: ReadonlyMap<string, Unfolding>;
  focus?: string;
  selection?: Selection;
  trail?: Trail;
  /** The tag whose holders are lit. */
  tag?: string;
}

export const InteractionContext = createContext<Interaction>({
  actions: { select() {}, follow() {} },
  unfolded: new Map(),
});
