import { Fragment, type ReactNode } from "react";
import type { Job } from "../api/types";
import { useText } from "../i18n";
import { Dotted, FilePath } from "../ui/Name";
import { OwnerFacts } from "../ui/Owners";
import { Some } from "../ui/Some";

export function JobFacts({ job: { source, kind, dialect, file, routine, calls, runs, owners } }: { job: Job }) {
  const { job: text, calls: words, number, time } = useText();
  const facts: [string, ReactNode][] = [
    [words.routine, routine && <Dotted key="routine" name={routine} />],
    [text.source, source],
    [text.format, [kind, dialect].filter(Boolean).join(" · ")],
    [text.file, file && <FilePath key="file" path={file} />],
    [text.calls, calls && <Files key="calls" paths={calls} />],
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
      <OwnerFacts owners={owners} />
    </dl>
  );
}

function Files({ paths }: { paths: string[] }) {
  return (
    <Some atFirst={4}>
      {paths.map((path) => (
        <span key={path}>
          <FilePath path={path} />
        </span>
      ))}
    </Some>
  );
}
