import { Download } from "lucide-react";
import { graphCsv, graphJson } from "../graph/files";
import { useText } from "../i18n";
import { download } from "../lib/download";
import { Popover } from "../ui/Popover";
import type { Picture } from "./picture";

export function ExportMenu({ name, ...picture }: Picture & { name: string }) {
  const text = useText();
  const svg = async () => (await import("./picture")).toSvg(picture, text);
  const formats = {
    png: async () => (await import("./picture")).toPng(await svg()),
    svg,
    csv: () => graphCsv(picture),
    json: () => graphJson(picture),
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
