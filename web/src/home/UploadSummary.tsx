import type { Summary } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { sum } from "../lib/collections";
import { Sheet } from "../ui/Sheet";

/** What an upload added, and what of it could not be used. */
export function UploadSummary({ summary }: { summary: Summary }) {
  const { sources, jobs, tables, edges, gaps, firstGaps, skipped, written, unchanged, removed, notes } = summary;
  const { upload: text, count, nav } = useText();
  const passedOver = Object.values(skipped);
  const files = sum(passedOver.map(({ count }) => count));
  const overview = (
    <Link className="link" to="/">
      {nav.home} →
    </Link>
  );
  return (
    <Sheet
      title={text.done}
      note={[count.jobs(jobs), count.tables(tables), count.edges(edges), count.gaps(gaps)].join(" · ")}
      tools={overview}
    >
      <div className="sheet-body stack">
        <p>{text.changed(sources.join(", "), written, unchanged, removed)}</p>
        {notes.map((note) => (
          <p key={note} className="muted">
            {note}
          </p>
        ))}
      </div>
      {gaps > 0 && (
        <div className="sheet-body stack">
          <GapList gaps={firstGaps} total={gaps} />
        </div>
      )}
      {files > 0 && (
        <p className="sheet-body muted">
          {text.skipped(files)} <span className="mono">{passedOver.flatMap(({ names = [] }) => names).join(", ")}</span>{" "}
          <Link className="link" to={urls.files({ source: sources[0], fate: "not_read" })}>
            {text.why}
          </Link>
        </p>
      )}
    </Sheet>
  );
}
