import { useState } from "react";
import { useText } from "../i18n";
import { Select } from "../ui/Controls";
import { Sheet } from "../ui/Sheet";
import { type Choice, placed, topOf, type Upload } from "./upload";

interface Props {
  uploads: Upload[];
  choices: Choice[];
  onAnswer: (uploads: Upload[] | undefined) => void;
}

/** Asks whether files are new, or stand for some of the same name that came with a folder. */
export function PlaceQuestion({ uploads, choices, onAnswer }: Props) {
  const text = useText().upload;
  const [picked, setPicked] = useState(new Map(choices.map(({ name }) => [name, "0"])));
  const placeOf = (name: string) => choices.find((choice) => choice.name === name)?.places[Number(picked.get(name))];
  return (
    <Sheet title={text.question}>
      <div className="sheet-body stack">
        {choices.map(({ name, places }) => (
          <Select
            key={name}
            label={name}
            value={picked.get(name) ?? ""}
            options={[
              ...places.map(({ source, path }, i) => [`${i}`, text.replaces(`${source}/${path}`)] as const),
              ["-1", text.isNew],
            ]}
            onChange={(value) => setPicked(new Map(picked).set(name, value))}
          />
        ))}
        <div className="row">
          <button
            className="button primary"
            onClick={() => onAnswer(uploads.map((each) => placed(each, placeOf(topOf(each)))))}
          >
            {text.send}
          </button>
          <button className="button" onClick={() => onAnswer(undefined)}>
            {text.cancel}
          </button>
        </div>
      </div>
    </Sheet>
  );
}
