import { SquareFunction } from "lucide-react";
import { useFunctions } from "../api/queries";
import type { FunctionUse } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { KindIcon } from "../ui/KindIcon";
import { Answer, Empty } from "../ui/States";
import { useFilter } from "../ui/useFilter";
import { JobLists } from "./JobLists";
import { ListSheet } from "./ListSheet";

export function FunctionsPage() {
  const { functions: text, nav } = useText();
  return (
    <JobLists title={nav.functions} about={text.about}>
      <Answer query={useFunctions()}>
        {({ functions }) =>
          functions.length === 0 ? (
            <Empty icon={SquareFunction} title={text.none} advice={text.noneAdvice} />
          ) : (
            <FunctionList functions={functions} />
          )
        }
      </Answer>
    </JobLists>
  );
}

function FunctionList({ functions }: { functions: FunctionUse[] }) {
  const { functions: text, nav, kinds, count, number } = useText();
  const shown = useFilter(functions, (each) => [each.name, each.class, ...(each.jars ?? [])]);
  const load = () => [
    ["function", "class", "jars", "jobs"],
    ...functions.map((each) => [each.name, each.class, each.jars?.join(" "), each.jobs]),
  ];
  const muted = (value?: string) => value && <span className="mono muted">{value}</span>;
  return (
    <ListSheet
      title={count.functions(shown.length)}
      items={shown}
      csv={{ name: "functions", load }}
      columns={[
        {
          title: kinds.function,
          cell: ({ name }) => (
            <Link className="name mono link" to={urls.jobs({ function: name })}>
              <KindIcon kind="function" size={14} />
              {name}
            </Link>
          ),
        },
        functions.some((each) => each.class) && { title: text.class, cell: (each) => muted(each.class) },
        functions.some(({ jars }) => jars) && { title: text.jars, cell: ({ jars }) => muted(jars?.join(", ")) },
        { title: nav.jobs, cell: ({ jobs }) => number(jobs), className: "number" },
      ]}
    />
  );
}
