import { CircleCheck } from "lucide-react";
import { useGaps } from "../api/queries";
import { Link } from "../app/Link";
import { GapGroupView } from "../catalog/GapGroupView";
import { useText } from "../i18n";
import { Sheet } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";

export function OpenGaps() {
  const { gaps: text, number } = useText();
  const query = useGaps({ limit: 3 });
  const total = query.data?.total ?? 0;
  const all = (
    <Link className="link" to="/gaps">
      {text.all}
    </Link>
  );
  return (
    <Sheet title={text.open} note={total > 0 ? number(total) : undefined} tools={total > 0 && all}>
      <Answer query={query}>
        {({ groups }) =>
          total === 0 ? (
            <Empty icon={CircleCheck} title={text.none} advice={text.noneAdvice} />
          ) : (
            <div className="gap-groups">
              {groups.slice(0, 6).map((group, i) => (
                <GapGroupView key={i} group={group} open={groups.length === 1} />
              ))}
            </div>
          )
        }
      </Answer>
    </Sheet>
  );
}
