import { Crosshair, History, List, Route } from "lucide-react";
import { useTable } from "../api/queries";
import { Link as Anchor } from "../app/Link";
import { urls } from "../app/urls";
import type { Actions } from "../diagram/context";
import type { Link } from "../graph/model";
import { useText } from "../i18n";
import { systemOf } from "../lib/names";
import { TableName } from "../ui/Name";
import { OwnerFacts } from "../ui/Owners";
import { Answer } from "../ui/States";
import { ColumnList } from "./ColumnList";
import { GapList } from "./GapList";
import { LinkList } from "./LinkList";
import { Section } from "./Section";
import { StepRefList } from "./StepRefList";

export function TableDetails({ name, links, actions }: { name: string; links: Link[]; actions: Actions }) {
  const { table: text, nav, kinds, legend } = useText();
  const own = links.filter((link) => link.from === name || link.to === name);
  return (
    <Answer query={useTable(name)}>
      {({ kind, comment, location, hosts = [], columns = [], writers, readers, gaps, owners, inherited }) => (
        <>
          <header className="details-head">
            <p className="muted">{`${kinds[kind]} · ${systemOf(name) || legend.warehouse}`}</p>
            <h2>
              <TableName name={name} kind={kind} />
            </h2>
            {comment && <p>{comment}</p>}
            {(location || hosts.length + owners.length > 0) && (
              <dl className="facts">
                {location && <dt>{text.location}</dt>}
                {location && <dd className="mono">{location}</dd>}
                {hosts.length > 0 && <dt>{text.hosts}</dt>}
                {hosts.length > 0 && <dd className="mono">{hosts.join(", ")}</dd>}
                <OwnerFacts owners={owners} />
              </dl>
            )}
            <div className="row">
              <button className="button" onClick={() => actions.centre?.(name)}>
                <Crosshair size={14} />
                {text.centre}
              </button>
              <Anchor className="button" to={urls.impact({ table: name })}>
                <List size={14} />
                {nav.impact}
              </Anchor>
              <Anchor className="button" to={urls.path({ from: name })}>
                <Route size={14} />
                {nav.path}
              </Anchor>
              <Anchor className="button" to={urls.history({ table: name })}>
                <History size={14} />
                {nav.history}
              </Anchor>
            </div>
          </header>
          <Section title={nav.gaps} count={gaps.length}>
            <GapList gaps={gaps} />
          </Section>
          <Section title={text.columns} count={columns.length}>
            <ColumnList
              table={name}
              columns={columns}
              inherited={inherited}
              onPick={(column) => actions.follow({ table: name, column })}
            />
          </Section>
          <Section title={text.writers} count={writers.length}>
            <StepRefList steps={writers} />
          </Section>
          <Section title={text.readers} count={readers.length}>
            <StepRefList steps={readers} withTarget />
          </Section>
          <Section title={text.edges} count={own.length}>
            <LinkList table={name} links={own} onPick={(edge) => actions.select({ edge })} />
          </Section>
        </>
      )}
    </Answer>
  );
}
