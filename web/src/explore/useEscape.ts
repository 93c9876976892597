import { useEffect } from "react";
import type { Actions } from "../diagram/context";
import type { Selection } from "../graph/model";

/** Escape puts out the selection, and then the followed column. */
export function useEscape(actions: Actions, selection: Selection | undefined) {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== "Escape" || event.target instanceof HTMLInputElement) return;
      if (selection) actions.select(undefined);
      else actions.follow(undefined);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [actions, selection]);
}
