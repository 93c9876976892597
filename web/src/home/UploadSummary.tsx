import { useMutationState } from "@tanstack/react-query";
import type { Uploaded } from "../api/types";
import { Link } from "../app/Link";
import { usePath } from "../app/router";
import { urls } from "../app/urls";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { sum } from "../lib/collections";
import { Sheet } from "../ui/Sheet";

/** What the last upload did, even if the user has been elsewhere since. */
export function LastUpload() {
  const text = useText().welcome;
  const last = useMutationState({ filters: { mutationKey: ["uploads"] }, select: ({ state }) => state.data }).at(-1);
  if (!Array.isArray(last)) return null; // it failed, has not ended, or was a removal
  const summaries: Uploaded[] = last;
  return (
    <>
      {summaries.every(({ jobs, gaps, removed }) => jobs + gaps + removed === 0) && (
        <p className="caveat" role="alert">
          {text.nothingFound}
        </p>
      )}
      {summaries.map((summary, i) => summary.sources.length > 0 && <UploadSummary key={i} summary={summary} />)}
    </>
  );
}

/** What an upload added, and what of it could not be used. */
function UploadSummary({ summary }: { summary: Uploaded }) {
  const { sources, jobs, gaps, firstGaps, skipped, added, written, unchanged, removed, notes } = summary;
  const { upload: text, count, nav, message } = useText();
  const passedOver = Object.entries(skipped).flatMap(([reason, files]) => (reason === "called" ? [] : files));
  const files = sum(passedOver.map(({ count }) => count));
  const named = passedOver.flatMap(({ names = [] }) => names);
  const overview = (
    <Link className="link" to="/">
      {nav.home} →
    </Link>
  );
  return (
    <Sheet
      title={text.done}
      note={[count.jobs(jobs), count.gaps(gaps)].join(" · ")}
      tools={usePath() !== "/" && overview}
    >
      <div className="sheet-body stack">
        <p>{text.changed(sources.join(", "), added, written - added, unchanged, removed)}</p>
        {notes.map((note) => (
          <p key={note} className="muted">
            {message(note)}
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
          {text.skipped(files)}{" "}
          <span className="mono">
            {named.join(", ")}
            {named.length < files && ", …"}
          </span>{" "}
          <Link className="link in-text" to={urls.files({ source: sources[0], fate: "not_read" })}>
            {text.why}
          </Link>
        </p>
      )}
    </Sheet>
  );
}
