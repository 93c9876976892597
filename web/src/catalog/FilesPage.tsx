import { getFiles, useFiles } from "../api/queries";
import type { AccountedFile } from "../api/types";
import { oneOf, update, useParams } from "../app/router";
import { useText } from "../i18n";
import { Segmented } from "../ui/Controls";
import { FilePath, JobLinks } from "../ui/Name";
import { Some } from "../ui/Some";
import { Answer } from "../ui/States";
import { useListQuery } from "../ui/useFilter";
import { JobLists } from "./JobLists";
import { ListSheet } from "./ListSheet";

const fates = ["read", "read_through", "not_read"] as const;

/** What became of each file. */
export function FilesPage() {
  const { files: text, nav, job, number } = useText();
  const params = useParams();
  const [source, fate] = [params.get("source") ?? undefined, oneOf(params.get("fate"), fates)];
  const { query, onMore } = useListQuery();
  const answer = useFiles({ source, fate, ...query });
  async function load() {
    const { files } = await getFiles({ source, limit: 0 });
    return [
      ["source", "path", "fate", "format", "reason", "jobs", "through"],
      ...files.map((f) => [f.source, f.path, f.fate, f.format, f.reason, f.jobs?.join("\n"), f.through?.join("\n")]),
    ];
  }
  return (
    <JobLists
      title={source ? text.ofSource(source) : nav.files}
      about={answer.data && text.about(answer.data.writesTraced, answer.data.writes)}
    >
      <Answer query={answer}>
        {({ read, readThrough, notRead, files, total }) => {
          const counts = { read, read_through: readThrough, not_read: notRead };
          return (
            <>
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
                csv={{ name: "files", load }}
                columns={[
                  { title: job.file, cell: (file) => <FileName file={file} /> },
                  {
                    title: text.fate,
                    cell: (file) => <span className="tag">{text.fates[file.fate]}</span>,
                    plain: true,
                  },
                  { title: text.outcome, cell: (file) => <Outcome file={file} />, plain: true, className: "leading" },
                ]}
              />
            </>
          );
        }}
      </Answer>
    </JobLists>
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
  const { message } = useText();
  if (jobs.length > 0) return <JobLinks ids={jobs.map((name) => `${source}/${name}`)} />;
  if (reason) return <span className="muted">{message(reason)}</span>;
  return (
    <Some atFirst={2}>
      {through.map((path) => (
        <span key={path} className="mono muted">
          <FilePath path={path} />
        </span>
      ))}
    </Some>
  );
}
