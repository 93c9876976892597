import type { Hit } from "../api/types";
import { useText } from "../i18n";
import { KindIcon } from "../ui/KindIcon";
import { Dotted } from "../ui/Name";

interface Props {
  id: string;
  hits: Hit[];
  wanted: string;
  active: number;
  onPoint: (index: number) => void;
  onPick: (hit: Hit) => void;
}

const keepInView = (option: HTMLElement | null) => void option?.scrollIntoView({ block: "nearest" });

export function HitList({ id, hits, wanted, active, onPoint, onPick }: Props) {
  const { kinds } = useText();
  return (
    <div id={id} role="listbox" tabIndex={-1}>
      {hits.map((hit, i) => (
        <button
          key={`${hit.kind} ${hit.name}`}
          id={`${id}-${i}`}
          ref={i === active ? keepInView : undefined}
          role="option"
          aria-selected={i === active}
          tabIndex={-1}
          onPointerMove={() => onPoint(i)}
          onMouseDown={(event) => event.preventDefault()} // the box keeps the focus
          onClick={() => onPick(hit)}
        >
          <KindIcon kind={hit.kind} name={hit.table ?? hit.name} size={15} />
          <span className="hit-text">
            <span className="mono">
              <Matched text={hit.name} wanted={wanted} />
            </span>
            {hit.comment && (
              <span className="muted">
                <Matched text={hit.comment} wanted={wanted} />
              </span>
            )}
          </span>
          <span className="tag">{kinds[hit.kind] ?? hit.kind}</span>
        </button>
      ))}
    </div>
  );
}

function Matched({ text, wanted }: { text: string; wanted: string }) {
  const at = text.toLowerCase().lastIndexOf(wanted.toLowerCase());
  if (at < 0) return <Dotted name={text} />;
  return (
    <>
      <Dotted name={text.slice(0, at)} />
      <b>{text.slice(at, at + wanted.length)}</b>
      <Dotted name={text.slice(at + wanted.length)} />
    </>
  );
}
