import { use, useEffect, useEffectEvent, useLayoutEffect, useSyncExternalStore } from "react";
import type { Selection } from "../graph/model";
import { frame, reveal } from "./camera";
import { InteractionContext } from "./context";
import { type Box, boundsOf, boxOf } from "./geometry";
import type { Scene } from "./scene";
import type { Viewport } from "./viewport";

export function bring(viewport: Viewport, box: Box) {
  viewport.moveTo(reveal(box, viewport.view(), viewport.size()));
}

/** Frames each new subject, and keeps what is selected in view when a panel takes its room. */
export function useCamera(viewport: Viewport, scene: Scene, subject: string) {
  const { focus, selection, trail } = use(InteractionContext);
  const width = useSyncExternalStore(viewport.subscribe, () => viewport.size().width);

  const open = useEffectEvent(() => {
    const card = [trail?.start.table, focus].map((id) => scene.cards.get(id ?? "")).find(Boolean);
    viewport.moveTo(frame(scene, selectedBoxes(scene, selection).at(-1) ?? card, viewport.size()));
  });
  useLayoutEffect(() => open(), [subject]);

  const keepInView = useEffectEvent(() => {
    const boxes = selectedBoxes(scene, selection);
    const [box, { zoom }, size] = [boundsOf(boxes), viewport.view(), viewport.size()];
    // An edge too long for the window stays where it was clicked.
    const fits = box.width * zoom < size.width && box.height * zoom < size.height;
    if (boxes.length > 0 && (fits || boxes.length === 1)) bring(viewport, box);
  });
  useEffect(() => keepInView(), [selection, width]);
}

/** The head of the selected table, or both ends of the selected edge. */
function selectedBoxes({ cards }: Scene, selection: Selection | undefined): Box[] {
  const at = (id: string, column?: string) => (cards.has(id) ? [boxOf(cards.get(id)!, column)] : []);
  if (!selection || "job" in selection) return [];
  if ("table" in selection) return at(selection.table);
  const { from, fromColumn, to, toColumn } = selection.edge;
  return [...at(from, fromColumn), ...at(to, toColumn)];
}
