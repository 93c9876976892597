import { useCalls } from "../api/queries";
import type { Call } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { KindIcon } from "../ui/KindIcon";
import { StatementLink } from "../ui/Name";
import { Paged } from "../ui/Paged";
import { Sheet } from "../ui/Sheet";
import { Answer } from "../ui/States";

/** What calls the routine that a job is, and the routines that the job calls. */
export function CallSheets({ id }: { id: string }) {
  const text = useText().calls;
  return (
    <Answer query={useCalls(id)}>
      {({ routine, calledBy, calls }) => (
        <>
          {routine && <CallSheet title={text.calledBy} none={text.notCalled} calls={calledBy} side="caller" />}
          {calls.length > 0 && <CallSheet title={text.calls} calls={calls} side="routine" />}
        </>
      )}
    </Answer>
  );
}

interface Props {
  title: string;
  none?: string;
  calls: Call[];
  side: "caller" | "routine";
}

function CallSheet({ title, none, calls, side }: Props) {
  const { calls: text, impact, number } = useText();
  return (
    <Sheet title={title} note={number(calls.length)}>
      {calls.length === 0 ? (
        <p className="sheet-body muted">{none}</p>
      ) : (
        <Paged items={calls} size={20} className="sheet-foot">
          {(part) => (
            <table className="list stacks">
              <thead>
                <tr>
                  <th className="statement">{impact.headers.statement}</th>
                  <th>{text.routine}</th>
                </tr>
              </thead>
              <tbody>
                {part.map((call, i) => {
                  const jobs = side === "caller" ? [call.job] : call.defined;
                  return (
                    <tr key={i}>
                      <td>
                        <StatementLink {...call} />
                      </td>
                      <td>
                        <div className="row">
                          {call[side] &&
                            jobs.map((job) => (
                              <Link key={job} className="name mono link" to={urls.job(job)} title={job}>
                                <KindIcon kind="function" size={14} />
                                {call[side]}
                              </Link>
                            ))}
                          {jobs.length === 0 && <span className="mono">{call.routine}</span>}
                          {jobs.length === 0 && <span className="tag">{text.notRead}</span>}
                        </div>
                      </td>
                    </tr>
                  );
                })}
              </tbody>
            </table>
          )}
        </Paged>
      )}
    </Sheet>
  );
}
