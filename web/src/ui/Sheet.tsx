import type { ReactNode } from "react";

interface HeadProps {
  above?: ReactNode;
  title: ReactNode;
  below?: string;
  tools?: ReactNode;
}

export function PageHead({ above, title, below, tools }: HeadProps) {
  return (
    <header className="page-head">
      <div>
        {above && <p className="muted">{above}</p>}
        <h1>{title}</h1>
        {below && <p className="muted">{below}</p>}
      </div>
      {tools}
    </header>
  );
}

interface Props {
  title: string;
  note?: string;
  tools?: ReactNode;
  children: ReactNode;
}

export function Sheet({ title, note, tools, children }: Props) {
  return (
    <section className="sheet" aria-label={title}>
      <header className="sheet-head">
        <h2>{title}</h2>
        <span className="muted">{note}</span>
        {tools && <div className="row push">{tools}</div>}
      </header>
      {children}
    </section>
  );
}
