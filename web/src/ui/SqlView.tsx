import { useLayoutEffect, useMemo, useRef } from "react";
import { type Piece, sqlLines } from "../lib/sql";
import type { Range } from "../lib/text";
import "./SqlView.css";

/** A line that wraps goes on under its own start, so that the shape of the query is kept. */
function hanging([first]: Piece[]) {
  const indent = Math.min((first?.text ?? "").replaceAll("\t", "    ").search(/\S|$/), 20) + 2;
  return { paddingLeft: `calc(46px + ${indent}ch)`, textIndent: `-${indent}ch` };
}

interface Props {
  sql: string;
  line: number;
  /** Its lines are not its file's, so they get no numbers. */
  flat?: boolean;
  marks?: Range[];
}

const noMarks: Range[] = [];

/** SQL to read, numbered as in its file, and scrolled to its first mark. */
export function SqlView({ sql, line: firstLine, flat, marks = noMarks }: Props) {
  const lines = useMemo(() => sqlLines(sql, marks), [sql, marks]);
  const box = useRef<HTMLPreElement>(null);

  useLayoutEffect(() => {
    const pieces = [...(box.current?.querySelectorAll("mark") ?? [])];
    const [first, last] = [pieces[0], pieces.at(-1)];
    if (!box.current || !first || !last) return;
    const { scrollTop, clientHeight } = box.current;
    const visible = first.offsetTop >= scrollTop && last.offsetTop + last.offsetHeight <= scrollTop + clientHeight;
    if (!visible) box.current.scrollTop = first.offsetTop - clientHeight / 3;
  }, [lines]);

  return (
    <pre ref={box} className="sql">
      {lines.map((pieces, line) => (
        <span
          key={line}
          className="sql-line"
          data-line={flat ? undefined : Math.max(firstLine, 1) + line}
          style={hanging(pieces)}
        >
          {pieces.map(({ text, style, marked }, i) => {
            const Tag = marked ? "mark" : "span";
            return (
              <Tag key={i} className={style && `sql-${style}`}>
                {text}
              </Tag>
            );
          })}
          {"\n"}
        </span>
      ))}
    </pre>
  );
}
