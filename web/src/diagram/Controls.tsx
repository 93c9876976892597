import { Cable, Maximize, Minus, Plus } from "lucide-react";
import { useSyncExternalStore } from "react";
import { update } from "../app/router";
import { useText } from "../i18n";
import { Select, Toggle } from "../ui/Controls";
import { IconButton } from "../ui/IconButton";
import { fit } from "./camera";
import type { Grouping } from "./groups";
import type { Scene } from "./scene";
import type { Viewport } from "./viewport";

const zoomStep = 1.2;

export function ZoomControls({ scene, viewport }: { scene: Scene; viewport: Viewport }) {
  const text = useText().graph;
  const zoom = useSyncExternalStore(viewport.subscribe, () => viewport.view().zoom);
  return (
    <div className="zoom floating">
      <IconButton icon={Minus} label={text.zoomOut} onClick={() => viewport.zoomTo(zoom / zoomStep)} />
      <button className="button quiet zoom-level" title={text.actualSize} onClick={() => viewport.zoomTo(1)}>
        {Math.round(zoom * 100)}%
      </button>
      <IconButton icon={Plus} label={text.zoomIn} onClick={() => viewport.zoomTo(zoom * zoomStep)} />
      <IconButton icon={Maximize} label={text.fit} onClick={() => viewport.moveTo(fit(scene, viewport.size()))} />
    </div>
  );
}

interface Props {
  /** Undefined where there are no column edges to bundle. */
  bundled?: boolean;
  grouping: Grouping;
  groupings: readonly Grouping[];
}

export function LookControls({ bundled, grouping, groupings }: Props) {
  const text = useText().graph;
  if (bundled === undefined && groupings.length === 0) return null;
  return (
    <div className="look floating">
      {bundled !== undefined && (
        <Toggle
          icon={Cable}
          label={text.bundle}
          hint={text.bundleHint}
          on={bundled}
          onChange={(on) => update({ bundle: Number(on), open: undefined, shut: undefined })}
        />
      )}
      {groupings.length > 0 && (
        <Select
          label={text.group}
          value={grouping}
          options={groupings.map((each) => [each, text.groupings[each]] as const)}
          onChange={(group) => update({ group })}
        />
      )}
    </div>
  );
}
