import { useCalls } from "../api/queries";
import type { Call } from "../api/types";
import { useText } from "../i18n";
import { Grid } from "../ui/Grid";
import { RoutineLink, StatementLink } from "../ui/Name";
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
  function routinesOf(call: Call) {
    const [name, jobs] = [call[side], side === "caller" ? [call.job] : call.defined];
    return (
      <div className="row">
        {name && jobs.map((job) => <RoutineLink key={job} job={job} name={name} />)}
        {jobs.length === 0 && <span className="mono">{name}</span>}
        {jobs.length === 0 && <span className="tag">{text.notRead}</span>}
      </div>
    );
  }
  return (
    <Sheet title={title} note={number(calls.length)}>
      {calls.length === 0 ? (
        <p className="sheet-body muted">{none}</p>
      ) : (
        <Grid
          items={calls}
          columns={[
            { title: impact.headers.statement, cell: (call) => <StatementLink {...call} /> },
            { title: text.routine, cell: routinesOf, plain: true },
          ]}
        />
      )}
    </Sheet>
  );
}
