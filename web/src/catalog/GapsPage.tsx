import { CircleCheck } from "lucide-react";
import { getGaps, useGaps } from "../api/queries";
import { useTitle } from "../app/useTitle";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { ListTools } from "../ui/ListTools";
import { Paged } from "../ui/Paged";
import { PageHead, Sheet } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { useListQuery } from "../ui/useFilter";
import { GapGroupView } from "./GapGroupView";

export function GapsPage() {
  const { gaps: text, nav, count, states, message } = useText();
  useTitle(nav.gaps);
  const { query, onMore } = useListQuery(100);
  const answer = useGaps(query);
  async function load() {
    const { groups, accepted = [] } = await getGaps({ limit: 0 });
    return [
      ["severity", "code", "source", "job", "file", "line", "subject", "message", "accepted"],
      ...[...groups.flatMap((group) => group.gaps), ...accepted].map((g) => [
        g.severity,
        g.code,
        g.source,
        g.job,
        g.file,
        g.line,
        g.subject,
        message(g.message),
        g.accepted,
      ]),
    ];
  }
  return (
    <div className="page">
      <PageHead title={nav.gaps} below={text.about} />
      <Answer query={answer}>
        {({ total, groups, accepted = [] }) =>
          total + accepted.length === 0 && !query.q && !answer.isPlaceholderData ? (
            <Empty icon={CircleCheck} title={text.none} advice={text.noneAdvice} />
          ) : (
            <>
              <Sheet title={count.gaps(total)} tools={<ListTools name="gaps" load={load} />}>
                <div className="gap-groups">
                  <Paged items={groups} size={50} className="sheet-foot">
                    {(part) =>
                      part.map((group, i) => (
                        <GapGroupView
                          key={`${group.code} ${group.subject}`}
                          group={group}
                          open={i < 3}
                          onMore={onMore}
                        />
                      ))
                    }
                  </Paged>
                </div>
                {total === 0 && query.q && <p className="sheet-body muted">{states.noMatch}</p>}
              </Sheet>
              {accepted.length > 0 && (
                <Sheet title={text.acceptedTitle} note={count.gaps(accepted.length)}>
                  <div className="sheet-body stack">
                    <GapList gaps={accepted} named />
                  </div>
                </Sheet>
              )}
            </>
          )
        }
      </Answer>
    </div>
  );
}
