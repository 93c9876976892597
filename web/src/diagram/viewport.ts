import { select } from "d3-selection";
import { zoom, zoomIdentity, type ZoomTransform } from "d3-zoom";
import { minZoom, type Size, type View } from "./camera";

const maxZoom = 1.75;
// Below this, rows cannot be read.
const distantZoom = 0.3;
const dots = 20;

/** The window onto a plane, which the user pans and zooms. It moves the plane itself, so that React need not. */
export interface Viewport {
  view: () => View;
  size: () => Size;
  moveTo: (view: View) => void;
  zoomTo: (zoom: number) => void;
  subscribe: (notify: () => void) => () => void;
  close: () => void;
}

export function openViewport(frame: HTMLElement): Viewport {
  const plane = frame.firstElementChild as HTMLElement;
  const listeners = new Set<() => void>();
  const notify = () => listeners.forEach((listener) => listener());
  const measure = () => ({ width: frame.clientWidth, height: frame.clientHeight });
  let [view, size] = [{ x: 0, y: 0, zoom: 1 }, measure()];

  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([minZoom, maxZoom])
    .clickDistance(4)
    .filter(
      (event: MouseEvent) => !event.button && (event.type === "wheel" || !(event.target instanceof HTMLInputElement)),
    )
    .on("zoom", ({ transform: { x, y, k } }: { transform: ZoomTransform }) => {
      view = { x, y, zoom: k };
      plane.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
      plane.classList.toggle("distant", k < distantZoom);
      frame.style.backgroundPosition = `${x}px ${y}px`;
      frame.style.backgroundSize = `${dots * Math.max(k, 0.8)}px `.repeat(2);
      notify();
    });
  const selection = select(frame).call(behaviour).on("dblclick.zoom", null);
  const observer = new ResizeObserver(() => {
    size = measure();
    notify();
  });
  observer.observe(frame);

  return {
    view: () => view,
    size: () => size,
    moveTo: ({ x, y, zoom: k }) => behaviour.transform(selection, zoomIdentity.translate(x, y).scale(k)),
    zoomTo: (k) => behaviour.scaleTo(selection, k),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    close() {
      observer.disconnect();
      selection.on(".zoom", null);
    },
  };
}
