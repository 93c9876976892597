import { Fragment } from "react";
import type { Job } from "../api/types";
import { useText } from "../i18n";

export function JobFacts({ job: { source, kind, dialect, file, routine, calls, runs } }: { job: Job }) {
  const { job: text, calls: words, number, time } = useText();
  const facts = [
    [words.routine, routine],
    [text.source, source],
    [text.format, [kind, dialect].filter(Boolean).join(" · ")],
    [text.file, file],
    [text.calls, calls?.join(", ")],
    [text.firstSeen, runs && time(runs.first)],
    [text.lastSeen, runs && time(runs.last)],
    [text.runs, runs && number(runs.count)],
  ];
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd className="mono">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
