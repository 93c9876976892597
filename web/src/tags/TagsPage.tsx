import { Tag } from "lucide-react";
import { useTags } from "../api/queries";
import type { TagList } from "../api/types";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useTitle } from "../app/useTitle";
import { ListSheet } from "../catalog/ListSheet";
import { useText } from "../i18n";
import { PageHead } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { useFilter } from "../ui/useFilter";

export function TagsPage() {
  const { tags: text, nav } = useText();
  useTitle(nav.tags);
  return (
    <div className="page">
      <PageHead title={nav.tags} below={text.about} />
      <Answer query={useTags()}>
        {(list) =>
          list.tags.length > 0 ? (
            <Tags {...list} />
          ) : (
            <Empty icon={Tag} title={text.none} advice={text.noneAdvice}>
              <code>{'tags: {pii: [ods.users.phone, "*.email"]}'}</code>
            </Empty>
          )
        }
      </Answer>
    </div>
  );
}

function Tags({ tags, masks }: TagList) {
  const { tags: text, owners, number } = useText();
  const shown = useFilter(tags, ({ name }) => [name]);
  const load = () => [["tag", "rules", "from"], ...tags.map(({ name, rules, from }) => [name, rules, from.join("; ")])];
  const name = (tag: string) => (
    <Link className="name mono link" to={urls.tagged(tag)}>
      <Tag size={14} />
      {tag}
    </Link>
  );
  return (
    <>
      <ListSheet
        title={text.count(shown.length)}
        items={shown}
        csv={{ name: "tags", load }}
        columns={[
          { title: text.tag, cell: (tag) => name(tag.name) },
          { title: text.from, cell: ({ from }) => from.map((each) => owners.from[each] ?? each).join(", ") },
          { title: text.rules, cell: ({ rules }) => number(rules), className: "number" },
        ]}
      />
      <p className="muted">{masks.length > 0 ? text.masks(masks.join(", ")) : text.noMasks}</p>
    </>
  );
}
