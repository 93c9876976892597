import type { Step } from "../api/types";
import { useText } from "../i18n";
import { wordRanges } from "../lib/text";
import { FilePath } from "../ui/Name";
import { SqlView } from "../ui/SqlView";

// As many as the server keeps.
const most = 16;

interface Props {
  passages: Step["through"];
  /** A name to mark in them. */
  mark?: string;
  open?: boolean;
}

/** The statements that filled the temporary tables and variables which a step reads. */
export function Passages({ passages, mark, open }: Props) {
  const text = useText().evidence;
  if (!passages) return null;
  return (
    <details open={open}>
      <summary className="muted">
        {(passages.length < most ? text.through : text.throughNearest)(passages.length)}
      </summary>
      <div className="stack passages">
        {passages.map((passage, i) => (
          <div key={i}>
            <p className="mono muted">
              {passage.file ? <FilePath path={`${passage.file}:${passage.line}`} /> : text.line(passage.line)}
            </p>
            <SqlView {...passage} marks={wordRanges(passage.sql, mark)} />
          </div>
        ))}
      </div>
    </details>
  );
}
