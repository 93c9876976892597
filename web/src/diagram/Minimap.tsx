import { type PointerEvent, useMemo, useSyncExternalStore } from "react";
import { minimap } from "./camera";
import type { Scene } from "./scene";
import type { Viewport } from "./viewport";

/** The whole scene in small, with the part that is in view. A press moves that part. */
export function Minimap({ scene, viewport }: { scene: Scene; viewport: Viewport }) {
  const { x, y, zoom } = useSyncExternalStore(viewport.subscribe, viewport.view);
  const size = useSyncExternalStore(viewport.subscribe, viewport.size);
  const shapes = useMemo(
    () =>
      [
        ...scene.boxes.filter(({ open }) => !open).map((box) => ({ ...box, tone: box.cards[0]!.tone })),
        ...[...scene.cards.values()].filter(({ listed }) => !listed),
      ].map(({ id, tone, x, y, width, height }) => (
        <rect key={id} className={`minimap-card tone-${tone}`} {...{ x, y, width, height }} rx="8" />
      )),
    [scene],
  );
  const { bounds } = scene;
  const margin = Math.max(bounds.width, bounds.height) / 16;

  function move(event: PointerEvent<SVGSVGElement>) {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      event.currentTarget.getScreenCTM()?.inverse(),
    );
    viewport.moveTo({ x: size.width / 2 - at.x * zoom, y: size.height / 2 - at.y * zoom, zoom });
  }
  return (
    <svg
      className="minimap floating"
      {...minimap}
      viewBox={`${bounds.x - margin} ${bounds.y - margin} ${bounds.width + 2 * margin} ${bounds.height + 2 * margin}`}
      aria-hidden
      onPointerDown={move}
      onPointerMove={move}
    >
      {shapes}
      <rect
        className="minimap-view"
        x={-x / zoom}
        y={-y / zoom}
        width={size.width / zoom}
        height={size.height / zoom}
      />
    </svg>
  );
}
