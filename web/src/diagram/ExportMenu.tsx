import { Download } from "lucide-react";
import { graphCsv, graphJson } from "../graph/files";
import type { Graph } from "../graph/model";
import type { Trail } from "../graph/trail";
import { useText } from "../i18n";
import { download } from "../lib/download";
import { Popover } from "../ui/Popover";
import type { Scene } from "./scene";
import type { Display } from "./sketch";

interface Props {
  name: string;
  graph: Graph;
  scene: Scene;
  display: Display;
  trail?: Trail;
  caveats: string[];
}

export function ExportMenu({ name, graph, scene, display, trail, caveats }: Props) {
  const text = useText();
  const svg = async () => (await import("./picture")).toSvg(scene, trail, text, caveats);
  const formats = {
    png: async () => (await import("./picture")).toPng(await svg()),
    svg,
    csv: () => graphCsv(graph, display),
    json: () => graphJson(graph, display, caveats),
  };
  return (
    <Popover icon={Download} label={text.exports.title} className="menu">
      {(["png", "svg", "csv", "json"] as const).map((format) => (
        <button key={format} onClick={async () => download(`${name}.${format}`, await formats[format]())}>
          <b>{format.toUpperCase()}</b>
          <span>{text.exports[format]}</span>
        </button>
      ))}
    </Popover>
  );
}
