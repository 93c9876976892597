import type { Dated } from "../api/types";
import { update, useParams } from "../app/router";
import { useText } from "../i18n";

/** The date that the view is asked as of, if it is not today. */
export const useAsOf = () => useParams().get("asOf") || undefined;

export function AsOfField() {
  const text = useText().history;
  const day = useAsOf()?.slice(0, "2000-01-01".length) ?? "";
  return (
    <label className="field">
      {text.asOf}
      <input
        className="input"
        type="date"
        // A year that is half typed is out of range, and waits. Back changes the date too.
        min="1970-01-01"
        max="9999-12-31"
        ref={(input) => void (input && input !== document.activeElement && (input.value = day))}
        onChange={({ target }) => target.validity.valid && update({ asOf: target.value || undefined })}
      />
    </label>
  );
}

/** Says that an answer is of the past, and what history lacks then. */
export function PastCaveat({ dated }: { dated?: Dated }) {
  const { history: text, message, utc } = useText();
  if (!dated) return null;
  return (
    <div className="caveat" role="status">
      {text.past(utc(dated.date))}
      <button className="link" onClick={() => update({ asOf: undefined })}>
        {text.today}
      </button>
      {dated.missing.map((gap) => (
        <p key={gap.message}>{message(gap.message)}</p>
      ))}
    </div>
  );
}
