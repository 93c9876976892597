import { useState } from "react";
import type { Place } from "../api/types";
import { useText } from "../i18n";
import { Select } from "../ui/Controls";
import { Sheet } from "../ui/Sheet";
import { isInDoubt, joined, type Placed, type Unplaced } from "./upload";

const nameOf = ({ source, path }: Place) => joined(source, path);

/** Asks whether files and folders are new, or stand for earlier ones of the same name. */
export function PlaceQuestion({ items, onAnswer }: { items: Unplaced[]; onAnswer: (items?: Placed[]) => void }) {
  const text = useText().upload;
  // The place among an item's earlier ones; past them, it is new. Namesakes do not start on the same.
  const [picked, setPicked] = useState(() =>
    items.map((item, i) =>
      item.earlier.length > 0 ? items.slice(0, i).filter(({ name }) => name === item.name).length : 0,
    ),
  );
  const placed = items.map((item, i) => ({ ...item, place: item.earlier[picked[i]!] ?? item.new }));
  return (
    <Sheet title={text.question}>
      <div className="sheet-body stack">
        {items.map(
          (item, i) =>
            isInDoubt(item) && (
              <Select
                key={i}
                label={item.name}
                value={String(Math.min(picked[i]!, item.earlier.length))}
                options={[
                  ...item.earlier.map((place) => text.replaces(nameOf(place))),
                  text.isNew(nameOf(item.new)),
                ].map((label, n) => [String(n), label])}
                onChange={(value) => setPicked(picked.with(i, Number(value)))}
              />
            ),
        )}
        <div className="row">
          <button className="button primary" onClick={() => onAnswer(placed)}>
            {text.send}
          </button>
          <button className="button" onClick={() => onAnswer()}>
            {text.cancel}
          </button>
        </div>
      </div>
    </Sheet>
  );
}
