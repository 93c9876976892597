import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type SyntheticEvent,
  use,
  useCallback,
  useMemo,
  useState,
} from "react";
import { moveBy } from "./arrows";
import { BoxView } from "./BoxView";
import { hasMinimap } from "./camera";
import { CardView } from "./CardView";
import { InteractionContext } from "./context";
import { ZoomControls } from "./Controls";
import type { Spot } from "./geometry";
import { Minimap } from "./Minimap";
import type { Scene } from "./scene";
import { focusSpot, spotOf } from "./spots";
import { bring, useCamera } from "./useCamera";
import { openViewport, type Viewport } from "./viewport";
import { WireLayer } from "./WireLayer";

interface Props {
  scene: Scene;
  subject: string;
  onTouch: (id: string) => void;
  /** Controls that stand beside those of the zoom. */
  children: ReactNode;
}

export function Canvas({ scene, subject, onTouch, children }: Props) {
  const { actions, trail } = use(InteractionContext);
  const [hovered, setHovered] = useState<Spot>();
  const [viewport, setViewport] = useState<Viewport>();
  const attach = useCallback((frame: HTMLDivElement) => {
    const opened = openViewport(frame);
    setViewport(opened);
    return opened.close;
  }, []);
  // In the order of the Tab key, in which a box comes just before its cards.
  const blocks = useMemo(() => {
    const boxes = new Map(scene.boxes.map((box) => [box.cards[0]!.id, box]));
    return [...scene.cards.values()].flatMap((card) => [
      ...(boxes.has(card.id) ? [<BoxView key={boxes.get(card.id)!.id} box={boxes.get(card.id)!} />] : []),
      <CardView key={card.id} card={card} />,
    ]);
  }, [scene]);

  function touch({ target, type, currentTarget }: SyntheticEvent) {
    const element = target as Element;
    const spot = spotOf(element);
    if (!spot || !viewport) return;
    onTouch(spot.card);
    if (type !== "focus" || !element.matches("button:focus-visible")) return;
    const [own, frame, { x, y, zoom }] = [
      element.getBoundingClientRect(),
      currentTarget.getBoundingClientRect(),
      viewport.view(),
    ];
    bring(viewport, {
      x: (own.x - frame.x - x) / zoom,
      y: (own.y - frame.y - y) / zoom,
      width: own.width / zoom,
      height: own.height / zoom,
    });
    setHovered(spot);
  }

  function hover({ target }: SyntheticEvent) {
    const spot = spotOf(target as Element);
    if (spot?.card !== hovered?.card || spot?.column !== hovered?.column) setHovered(spot);
  }

  function onKeyDown(event: KeyboardEvent) {
    const spot = event.target instanceof HTMLButtonElement && !event.altKey && !event.metaKey && spotOf(event.target);
    const move = spot && moveBy(event.key, spot, scene, trail);
    if (!move) return;
    event.preventDefault();
    if (event.shiftKey && move.edge) actions.select({ edge: move.edge });
    else focusSpot(event.currentTarget, move.end);
  }

  const onClick = ({ target, currentTarget }: MouseEvent) => target === currentTarget && actions.select(undefined);

  return (
    <>
      <div
        ref={attach}
        className="canvas"
        role="presentation"
        onClickCapture={touch}
        onFocusCapture={touch}
        onBlurCapture={() => setHovered(undefined)}
        onPointerOver={hover}
        onPointerLeave={() => setHovered(undefined)}
        {...{ onKeyDown, onClick }}
      >
        <div className="plane">
          <WireLayer scene={scene} hovered={hovered} />
          {blocks}
        </div>
      </div>
      {viewport && <Instruments {...{ scene, subject, viewport }}>{children}</Instruments>}
    </>
  );
}

function Instruments({ scene, subject, viewport, children }: Omit<Props, "onTouch"> & { viewport: Viewport }) {
  useCamera(viewport, scene, subject);
  return (
    <div className="diagram-bottom">
      <ZoomControls scene={scene} viewport={viewport} />
      {children}
      {hasMinimap(scene) && <Minimap scene={scene} viewport={viewport} />}
    </div>
  );
}
