import { useMutationState } from "@tanstack/react-query";
import { TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState, useSyncExternalStore } from "react";
import { incompleteSources, queries } from "../api/client";
import { useText } from "../i18n";
import { uniqueBy } from "../lib/collections";
import { IconButton } from "../ui/IconButton";

const cache = queries.getQueryCache();
const subscribe = (notify: () => void) => cache.subscribe(notify);

/** An answer that is on show from the cache, though asking again has failed. */
function oldAnswer() {
  return cache.findAll({ type: "active" }).find(({ state }) => state.data !== undefined && state.status === "error");
}

/** What makes any view untrustworthy, and the actions that failed wherever the user has gone since. */
export function Alerts() {
  const { alerts: text, states, time, message } = useText();
  const oldSince = useSyncExternalStore(subscribe, () => oldAnswer()?.state.dataUpdatedAt);
  const incomplete = useSyncExternalStore(subscribe, () => incompleteSources.join(", "));
  const [dismissed, setDismissed] = useState<number[]>([]);
  const actions = useMutationState({
    filters: { predicate: ({ meta }) => meta?.failure !== undefined },
    select: ({ mutationId: id, meta, state }) => ({ id, action: String(meta?.failure), error: state.error }),
  });
  // Each kind of action is judged by its last try.
  const failures = uniqueBy(actions.toReversed(), ({ action }) => action).filter(({ id }) => !dismissed.includes(id));
  return (
    <>
      {incomplete && <Alert>{text.incomplete(incomplete)}</Alert>}
      {oldSince && (
        <Alert>
          {text.old(time(new Date(oldSince).toISOString()))}
          <button className="link" onClick={() => void queries.refetchQueries({ type: "active" })}>
            {states.retry}
          </button>
        </Alert>
      )}
      {failures.map(
        ({ id, action, error }) =>
          error && (
            <Alert key={id}>
              {`${text.failed[action]} ${message(error.message)}`}
              <span className="push">
                <IconButton icon={X} label={states.close} onClick={() => setDismissed([...dismissed, id])} />
              </span>
            </Alert>
          ),
      )}
    </>
  );
}

function Alert({ children }: { children: ReactNode }) {
  return (
    <div className="alert" role="alert">
      <TriangleAlert size={15} />
      {children}
    </div>
  );
}
