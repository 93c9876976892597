import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { Link } from "../app/Link";
import { useText } from "../i18n";
import "./States.css";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  advice: string;
  heading?: "h1" | "h2";
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, advice, heading: Heading = "h2", children }: EmptyProps) {
  return (
    <div className="state">
      <Icon size={28} strokeWidth={1.5} />
      <Heading>{title}</Heading>
      <p>{advice}</p>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Loading({ label }: { label?: string }) {
  const text = useText();
  return (
    <div className="state loading" role="status" aria-busy>
      <LoaderCircle size={22} />
      <p>{label ?? text.states.loading}</p>
    </div>
  );
}

interface FailureProps {
  error: Error;
  retry: () => void;
  /** Where a name that the server suggests leads. */
  suggest?: (name: string) => string;
}

export function Failure({ error, retry, suggest }: FailureProps) {
  const { states: text, message } = useText();
  const problem = error instanceof ApiError ? error.problem : undefined;
  const suggestions = (suggest && problem?.suggestions) ?? [];
  const missing = problem?.status === 404;
  // The same request would be refused again.
  const final = problem && { 404: text.searchInstead, 413: text.tooLarge, 422: text.badLink }[problem.status];
  const advice = suggestions.length > 0 ? text.didYouMean : (final ?? (problem ? text.tryLater : text.offline));
  return (
    <div className="state" role="alert">
      {missing ? <SearchX size={28} strokeWidth={1.5} /> : <CircleAlert size={28} strokeWidth={1.5} />}
      <h2>{missing ? text.notFound : text.failed}</h2>
      <p>{message(error.message)}</p>
      <p>{advice}</p>
      <div className="row">
        {suggestions.map((name) => (
          <Link key={name} className="button mono" to={suggest?.(name) ?? ""}>
            {name}
          </Link>
        ))}
        {!final && (
          <button className="button" onClick={retry}>
            {text.retry}
          </button>
        )}
      </div>
    </div>
  );
}

interface AnswerProps<T> extends Pick<FailureProps, "suggest"> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or else why there is none. */
export function Answer<T>({ query, suggest, children }: AnswerProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <Failure error={query.error} retry={() => void query.refetch()} suggest={suggest} />;
  return <Loading />;
}

export function Notice({ children }: { children: ReactNode }) {
  return (
    <div className="notice floating" role="status">
      {children}
    </div>
  );
}
