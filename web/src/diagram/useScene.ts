import { useState } from "react";
import { compose } from "./scene";
import type { Sketch } from "./sketch";

/** Places a sketch. While the subject is the same, the card or box that was last touched keeps its place. */
export function useScene(sketch: Sketch, subject: string, touched: string | undefined) {
  const [drawn, setDrawn] = useState(() => ({ sketch, subject, scene: compose(sketch) }));
  if (drawn.sketch === sketch && drawn.subject === subject) return drawn.scene;

  const before = drawn.subject === subject ? [...drawn.scene.cards.values(), ...drawn.scene.boxes] : [];
  const scene = compose(sketch, [...before.filter(({ id }) => id === touched), ...before]);
  setDrawn({ sketch, subject, scene });
  return scene;
}
