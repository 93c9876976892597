import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { jobName, shortJobName, splitName } from "../lib/names";
import { KindIcon } from "./KindIcon";

/** A dataset's name, with its icon and its database set back. */
export function TableName({ name, kind }: { name: string; kind?: string }) {
  const [place, local] = splitName(name);
  return (
    <span className="name mono">
      <KindIcon kind={kind} name={name} size={14} />
      <span>
        <span className="muted">{place}</span>
        {local}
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
        {short}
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
}

/** Where a statement stands, and under that its job, if that is named otherwise. */
export function StatementLink({ job, file, line, logged = false }: Place) {
  const name = jobName(job);
  const place = logged ? name : [file ?? name, line].filter(Boolean).join(":");
  return (
    <>
      <Link className="name mono link" to={urls.statement(job, file, line)} title={job}>
        <KindIcon kind="job" size={14} />
        <span>
          <FilePath path={place} />
        </span>
      </Link>
      {!logged && file && file !== name && <p className="mono muted under-name">{name}</p>}
    </>
  );
}

/** A path that wraps after its slashes. */
export function FilePath({ path }: { path: string }) {
  return path.split(/(?<=\/)/).flatMap((part, i) => [part, <wbr key={i} />]);
}
