import { Undo2 } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import type { Flow } from "../api/types";
import { Link } from "../app/Link";
import { hopKey } from "../graph/model";
import { useText } from "../i18n";
import { toneOf } from "../lib/names";
import { classes } from "../ui/classes";
import { Paged } from "../ui/Paged";
import { barWidth, layOutSankey, lineHeight, withoutCycles } from "./sankeyLayout";

interface Props {
  flows: Flow[];
  labelOf: (name: string) => string;
  nodeUrl: (name: string) => string;
  flowUrl: (flow: Flow) => string;
}

export function Sankey({ flows, labelOf, nodeUrl, flowUrl }: Props) {
  const text = useText();
  const [room, setRoom] = useState(0);
  const [pointed, setPointed] = useState<string>();
  const { forward, returning } = useMemo(() => withoutCycles(flows), [flows]);
  const chart = useMemo(
    () => (room > 0 && forward.length > 0 ? layOutSankey(forward, room, labelOf) : undefined),
    [forward, room, labelOf],
  );
  const measure = useCallback((box: HTMLDivElement) => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  const ends = ({ from, to }: Flow) => `${labelOf(from)} → ${labelOf(to)}`;

  return (
    <>
      {forward.length > 0 && (
        <div ref={measure} className="sankey" aria-busy={!chart}>
          {chart && (
            <svg width={chart.width} height={chart.height} role="group" aria-label={text.home.flows}>
              {chart.bands.map(({ flow, path, width }) => (
                <Link key={hopKey(flow)} to={flowUrl(flow)}>
                  <title>{`${ends(flow)}: ${text.count.edges(flow.edges)}`}</title>
                  <path
                    className={classes(`tone-${toneOf(flow.from)}`, {
                      near: flow.from === pointed || flow.to === pointed,
                    })}
                    d={path}
                    strokeWidth={width}
                  />
                </Link>
              ))}
              {chart.bars.map(({ name, lines, first, x, y, height }) => (
                <Link
                  key={name}
                  to={nodeUrl(name)}
                  aria-label={labelOf(name)}
                  onPointerEnter={() => setPointed(name)}
                  onPointerLeave={() => setPointed(undefined)}
                >
                  <rect className={`tone-${toneOf(name)}`} x={x} y={y} width={barWidth} height={height} rx={2} />
                  <text textAnchor={first ? "end" : "start"}>
                    {lines.map((line, i) => (
                      <tspan
                        key={i}
                        x={first ? x - 7 : x + barWidth + 7}
                        y={y + height / 2 + (i - (lines.length - 1) / 2) * lineHeight}
                      >
                        {line}
                      </tspan>
                    ))}
                  </text>
                </Link>
              ))}
            </svg>
          )}
        </div>
      )}
      {returning.length > 0 && (
        <div className="sheet-foot">
          <Undo2 size={14} />
          {text.home.returning}
          <Paged items={returning} size={8}>
            {(part) =>
              part.map((flow) => (
                <Link key={hopKey(flow)} className="chip" to={flowUrl(flow)}>
                  <span className="mono">{flow.from === flow.to ? labelOf(flow.from) : ends(flow)}</span>
                  <span className="muted">{text.number(flow.edges)}</span>
                </Link>
              ))
            }
          </Paged>
        </div>
      )}
    </>
  );
}
