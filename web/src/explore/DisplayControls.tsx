import { FileCode, Funnel } from "lucide-react";
import type { ReactNode } from "react";
import { update, useParams } from "../app/router";
import { useText } from "../i18n";
import { Segmented, Toggle } from "../ui/Controls";

/** Children take the place of the switch for jobs. */
export function DisplayControls({ columns, children }: { columns: boolean; children?: ReactNode }) {
  const text = useText().toolbar;
  const params = useParams();
  return (
    <>
      <Segmented
        label={text.detail}
        value={columns ? "columns" : "tables"}
        options={[
          ["tables", text.tables],
          ["columns", text.columns],
        ]}
        onChange={(detail) => update({ detail, column: undefined, of: undefined, only: undefined })}
      />
      <div className="row">
        {children ?? (
          <Toggle
            icon={FileCode}
            label={text.jobs}
            hint={text.jobsHint}
            on={params.has("jobs")}
            onChange={(on) => update({ jobs: on })}
          />
        )}
        <Toggle
          icon={Funnel}
          label={text.indirect}
          hint={text.indirectHint}
          on={params.has("indirect")}
          onChange={(indirect) => update({ indirect })}
        />
      </div>
    </>
  );
}
