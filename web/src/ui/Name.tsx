import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { jobName, shortJobName, splitName } from "../lib/names";
import { KindIcon } from "./KindIcon";
import { Some } from "./Some";

/** A dataset's name, with its icon and its database set back; or a part of it, with the dataset set back. */
export function TableName({ name, kind, part }: { name: string; kind?: string; part?: string }) {
  const [place, local] = part ? [`${name}.`, part] : splitName(name);
  return (
    <span className="name mono">
      <KindIcon kind={kind} name={name} size={14} />
      <span>
        <span className="muted">
          <Dotted name={place} />
        </span>
        <Dotted name={local} />
      </span>
    </span>
  );
}

export function TableLink({ name, kind }: { name: string; kind?: string }) {
  return (
    <Link className="plain-link" to={urls.graph({ table: name })}>
      <TableName name={name} kind={kind} />
    </Link>
  );
}

export function JobLink({ id, step, folders = false }: { id: string; step?: number; folders?: boolean }) {
  const short = shortJobName(id);
  return (
    <Link className="name mono link" to={urls.job(id, step)} title={id}>
      <KindIcon kind="job" size={14} />
      <span>
        {folders && (
          <span className="muted">
            <FilePath path={jobName(id).slice(0, -short.length)} />
          </span>
        )}
        <FilePath path={short} />
      </span>
    </Link>
  );
}

export function TableLinks({ names }: { names: string[] }) {
  return (
    <Some atFirst={2}>
      {names.map((name) => (
        <TableLink key={name} name={name} />
      ))}
    </Some>
  );
}

export function JobLinks({ ids }: { ids: string[] }) {
  return (
    <Some atFirst={2}>
      {ids.map((id) => (
        <JobLink key={id} id={id} />
      ))}
    </Some>
  );
}

export function RoutineLink({ job, name }: { job: string; name: string }) {
  return (
    <Link className="name mono link" to={urls.job(job)} title={job}>
      <KindIcon kind="function" size={14} />
      <span>
        <Dotted name={name} />
      </span>
    </Link>
  );
}

interface Place {
  job: string;
  file?: string;
  line: number;
  /** Its file is a log, which says less than its job's name. */
  logged?: boolean;
  /** What to call its job. */
  under?: string;
}

/** Where a statement stands, and under that its job, if that is named otherwise. */
export function StatementLink({ job, file, line, logged = false, under }: Place) {
  const name = jobName(job);
  const place = logged ? name : [file ?? name, line].filter(Boolean).join(":");
  const cut = logged ? 0 : place.lastIndexOf("/") + 1;
  const caption = under ?? (!logged && file && file !== name && name);
  return (
    <>
      <Link className="name mono link" to={urls.statement(job, file, line)} title={job}>
        <KindIcon kind="job" size={14} />
        <span>
          <span className="muted">
            <FilePath path={place.slice(0, cut)} />
          </span>
          {place.slice(cut)}
        </span>
      </Link>
      {caption && (
        <p className="mono muted under-name">
          <FilePath path={caption} />
        </p>
      )}
    </>
  );
}

const wrappingAfter = (text: string, breaks: RegExp) =>
  text.split(breaks).flatMap((part, i) => [part, <wbr key={i} />]);

/** A path, or a job's name, that wraps between its parts. */
export const FilePath = ({ path }: { path: string }) => wrappingAfter(path, /(?<=[/#])/);

/** The name of a table or column, likewise. */
export const Dotted = ({ name }: { name: string }) => wrappingAfter(name, /(?<=[/.])/);
