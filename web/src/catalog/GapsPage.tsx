import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useGaps } from "../api/queries";
import { useTitle } from "../app/useTitle";
import { GapList } from "../details/GapList";
import { useText } from "../i18n";
import { Paged } from "../ui/Paged";
import { PageHead, Sheet } from "../ui/Sheet";
import { Answer, Empty } from "../ui/States";
import { GapGroupView } from "./GapGroupView";

export function GapsPage() {
  const { gaps: text, nav, count } = useText();
  useTitle(nav.gaps);
  const [limit, setLimit] = useState(100);
  return (
    <Answer query={useGaps(limit)}>
      {({ total, groups, accepted = [] }) =>
        total + accepted.length === 0 ? (
          <Empty icon={CircleCheck} title={text.none} advice={text.noneAdvice} />
        ) : (
          <div className="page">
            <PageHead title={count.gaps(total)} below={text.about} />
            <div className="sheet gap-groups">
              <Paged items={groups} size={50} className="sheet-foot">
                {(part) =>
                  part.map((group, i) => (
                    <GapGroupView key={i} group={group} open={i < 3} onMore={() => setLimit(limit * 3)} />
                  ))
                }
              </Paged>
            </div>
            {accepted.length > 0 && (
              <Sheet title={text.acceptedTitle} note={count.gaps(accepted.length)}>
                <div className="sheet-body stack">
                  <GapList gaps={accepted} named />
                </div>
              </Sheet>
            )}
          </div>
        )
      }
    </Answer>
  );
}
