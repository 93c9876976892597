import { useFiles } from "../api/queries";
import type { AccountedFile } from "../api/types";
import { oneOf, update, useParams } from "../app/router";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { Some } from "../ui/Some";
import { Segmented } from "../ui/Controls";
import { FilePath, JobLink } from "../ui/Name";
import { PageHead } from "../ui/Sheet";
import { Answer } from "../ui/States";
import { ListSheet, useListQuery } from "./ListSheet";

const fates = ["read", "read_through", "not_read"] as const;

/** What became of each file. */
export function FilesPage() {
  const { files: text, nav, job, number } = useText();
  const params = useParams();
  const [source, fate] = [params.get("source") ?? undefined, oneOf(params.get("fate"), fates)];
  const { query, onMore } = useListQuery();
  useTitle(nav.files);
  return (
    <Answer query={useFiles({ source, fate, ...query })}>
      {({ read, readThrough, notRead, writes, writesTraced, files, total }) => {
        const counts = { read, read_through: readThrough, not_read: notRead };
        return (
          <div className="page">
            <PageHead above={source} title={nav.files} below={text.about(writesTraced, writes)} />
            <div>
              <Segmented
                label={text.fate}
                value={fate ?? "all"}
                options={[
                  ["all", text.all],
                  ...fates.map((each) => [each, `${text.fates[each]} ${number(counts[each])}`] as const),
                ]}
                onChange={(value) => update({ fate: value !== "all" && value })}
              />
            </div>
            <ListSheet
              title={text.count(total)}
              items={files}
              total={total}
              onMore={onMore}
              nameOf={(file) => `${file.source}/${file.path}`}
              columns={[
                { title: job.file, cell: (file) => <FileName file={file} /> },
                { title: text.fate, cell: (file) => <span className="tag">{text.fates[file.fate]}</span> },
                { title: text.outcome, cell: (file) => <Outcome file={file} /> },
              ]}
            />
          </div>
        );
      }}
    </Answer>
  );
}

function FileName({ file: { source, path } }: { file: AccountedFile }) {
  return (
    <span className="mono">
      <span className="muted">{source}/</span>
      <FilePath path={path} />
    </span>
  );
}

function Outcome({ file: { source, reason, jobs = [], through = [] } }: { file: AccountedFile }) {
  if (jobs.length === 0) return <span className="muted">{reason ?? through.join(", ")}</span>;
  return (
    <Some atFirst={2}>
      {jobs.map((name) => (
        <JobLink key={name} id={`${source}/${name}`} />
      ))}
    </Some>
  );
}
