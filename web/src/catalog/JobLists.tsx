import type { ReactNode } from "react";
import { Link } from "../app/Link";
import { usePath } from "../app/router";
import { jobLists } from "../app/urls";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { PageHead } from "../ui/Sheet";

/** The frame of the lists that share the section "Jobs". */
export function JobLists({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  const text = useText().nav;
  const path = usePath();
  useTitle(title);
  return (
    <div className="page">
      <nav className="tabs" aria-label={text.lists}>
        {jobLists.map(([url, name]) => (
          <Link key={url} to={url} aria-current={url === path ? "page" : undefined}>
            {text[name]}
          </Link>
        ))}
      </nav>
      <PageHead title={title} below={about} />
      {children}
    </div>
  );
}
