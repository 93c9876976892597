import { Info, Tag } from "lucide-react";
import { useText } from "../i18n";
import { Popover } from "../ui/Popover";
import { signs } from "./emphasis";
import { linesOf } from "./legendLines";
import type { Scene } from "./scene";

const tones = ["warehouse", "database", "analytic", "stream", "file", "part"] as const;

interface Props {
  scene: Scene;
  tag?: string;
}

export function Legend(props: Props) {
  return (
    <Popover icon={Info} label={useText().legend.title} className="legend">
      <Entries {...props} />
    </Popover>
  );
}

/** Explains what the scene has. */
function Entries({ scene, tag }: Props) {
  const { legend: text, graph } = useText();
  const drawn = new Set([...scene.cards.values()].map((card) => card.tone));
  return (
    <>
      <ul>
        {tones
          .filter((tone) => drawn.has(tone))
          .map((tone) => (
            <li key={tone}>
              <span className={`legend-tone tone-${tone}`} />
              {text[tone]}
            </li>
          ))}
        {tag && (
          <li>
            <Tag className="tag-mark legend-mark" size={13} />
            {graph.holdsTag} {tag}
          </li>
        )}
      </ul>
      <ul>
        {linesOf(scene).map((line) => (
          <li key={line}>
            <svg className={`legend-line ${line}`} width="28" height="16" aria-hidden>
              <path className={`wire-line ${line}`} d="M0 8H28" />
              {line === "bridged" && <circle className="wire-marks" cx="14" cy="8" r="3" />}
              {line in signs && (
                <g className={`wire-sign ${line}`} transform="translate(14 8)">
                  <circle r="7" />
                  <text>{signs[line as keyof typeof signs]}</text>
                </g>
              )}
            </svg>
            {text[line]}
          </li>
        ))}
      </ul>
      <p>{text.help}</p>
    </>
  );
}
