import type { Box } from "./geometry";
import type { Scene } from "./scene";

/** Where the origin of the plane is in the window, and its scale. */
export interface View {
  x: number;
  y: number;
  zoom: number;
}

export interface Size {
  width: number;
  height: number;
}

export const minZoom = 0.02;
const readableZoom = 0.58;
const margin = { x: 40, y: 60 };

export const minimap = { width: 168, height: 112 };
export const hasMinimap = (scene: Scene) => scene.cards.size > 5;

/** Shows the whole scene, with no card under the minimap. */
export function fit(scene: Scene, view: Size): View {
  const whole = contain(scene.bounds, view);
  const corner = { x: view.width - minimap.width - 20, y: view.height - minimap.height - 26 };
  const covered = ({ x, y, width, height }: Box) =>
    (x + width) * whole.zoom + whole.x > corner.x && (y + height) * whole.zoom + whole.y > corner.y;
  const clear = !hasMinimap(scene) || ![...scene.cards.values(), ...scene.boxes].some(covered);
  return clear ? whole : contain(scene.bounds, { width: view.width, height: corner.y + margin.y });
}

function contain(box: Box, view: Size): View {
  const zoom = Math.min((view.width - 2 * margin.x) / box.width, (view.height - 2 * margin.y) / box.height, 1);
  return centre(box, view, Math.max(zoom, minZoom));
}

/** Shows the whole scene if it can then be read, else as much of it as fits around the focus. */
export function frame(scene: Scene, focus: Box | undefined, view: Size): View {
  const box = scene.bounds;
  const whole = fit(scene, view);
  if (whole.zoom >= readableZoom || !focus) return whole;
  const zoom = 0.75;
  const near = centre(focus, view, zoom);
  const middle = centre(box, view, zoom);
  // Slides towards the middle for as long as that only gives up empty canvas.
  const slide = (from: number, to: number, slack: number) => to + Math.max(-slack, Math.min(from - to, slack));
  return {
    x: slide(near.x, middle.x, Math.max(0, (box.width * zoom - view.width) / 2 + margin.x)),
    y: slide(near.y, middle.y, Math.max(0, (box.height * zoom - view.height) / 2 + margin.y)),
    zoom,
  };
}

/** Moves no further than it takes to show the box, or its top left corner. */
export function reveal(box: Box, { x, y, zoom }: View, view: Size): View {
  // Notices and controls stand along the top and the bottom.
  const shift = (start: number, size: number, room: number, clear: number) =>
    Math.max(clear - start, Math.min(0, room - clear - start - size));
  return {
    x: x + shift(box.x * zoom + x, box.width * zoom, view.width, 16),
    y: y + shift(box.y * zoom + y, box.height * zoom, view.height, 52),
    zoom,
  };
}

function centre(box: Box, view: Size, zoom: number): View {
  return {
    x: Math.round(view.width / 2 - (box.x + box.width / 2) * zoom),
    y: Math.round(view.height / 2 - (box.y + box.height / 2) * zoom),
    zoom,
  };
}
