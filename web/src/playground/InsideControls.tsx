import { Braces } from "lucide-react";
import { update, useParams } from "../app/router";
import { DisplayControls } from "../explore/DisplayControls";
import { useText } from "../i18n";
import { Toggle } from "../ui/Controls";

export function InsideControls() {
  const text = useText().parts;
  const params = useParams();
  return (
    <DisplayControls columns={params.get("detail") !== "tables"}>
      <Toggle
        icon={Braces}
        label={text.toggle}
        hint={text.hint}
        on={!params.has("folded")}
        onChange={(on) => update({ folded: !on })}
      />
    </DisplayControls>
  );
}
