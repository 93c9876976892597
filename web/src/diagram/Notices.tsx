import { Link } from "../app/Link";
import { Notice } from "../ui/States";

/** What is said over a drawing, and in each file that is exported from it. */
export interface Told {
  text: string;
  /** Each has a label, and a URL or an action. */
  offers?: (readonly [label: string, target: string | (() => void)])[];
}

export function Notices({ notices }: { notices: Told[] }) {
  return notices.map(({ text, offers = [] }) => (
    <Notice key={text}>
      {text}
      {offers.map(([label, target]) =>
        typeof target === "string" ? (
          <Link key={label} className="link" to={target}>
            {label}
          </Link>
        ) : (
          <button key={label} className="link" onClick={target}>
            {label}
          </button>
        ),
      )}
    </Notice>
  ));
}
