import { CalendarClock } from "lucide-react";
import { useState } from "react";
import { useOverview } from "../api/queries";
import { update } from "../app/router";
import { useText } from "../i18n";
import { Toggle } from "../ui/Controls";
import type { Scope } from "./view";

type Dates = Pick<Scope, "asOf" | "since"> & { compares?: boolean };

export function DateControls(dates: Dates) {
  const text = useText().dates;
  const [wanted, setWanted] = useState(false);
  const on = wanted || Boolean(dates.asOf ?? dates.since);
  function onChange(next: boolean) {
    setWanted(next);
    if (!next) update({ asOf: undefined, since: undefined });
  }
  return (
    <div className="row">
      <Toggle icon={CalendarClock} label={text.toggle} hint={text.hint} on={on} onChange={onChange} />
      {on && <DateFields {...dates} />}
    </div>
  );
}

const day = (moment?: string) => moment?.slice(0, "2000-01-01".length);

function DateFields({ asOf, since, compares = true }: Dates) {
  const text = useText().dates;
  const overview = useOverview().data;
  if (overview && !overview.history) return <span className="muted">{text.noHistory}</span>;
  const first = day(overview?.history?.first);
  const field = (name: "asOf" | "since", value: string | undefined, min?: string, max?: string) => (
    <label className="field">
      {text[name]}
      <input
        className="input"
        type="date"
        {...{ min, max }}
        defaultValue={day(value)}
        // Back changes the date too. A year that is half typed is out of range, and waits.
        ref={(input) => void (input && input !== document.activeElement && (input.value = day(value) ?? ""))}
        onChange={({ target }) => target.validity.valid && update({ [name]: target.value || undefined })}
      />
    </label>
  );
  return (
    <>
      {compares && field("since", since, first, day(asOf))}
      {field("asOf", asOf, day(since) ?? first)}
    </>
  );
}
