import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { update, useParams } from "../app/router";
import { useText } from "../i18n";
import { type Cell, download, toCsv } from "../lib/download";
import { Filter } from "./Controls";

export interface CsvSource {
  name: string;
  /** Gives the whole list: the server's CSV, or rows under a header. */
  load: () => Promise<string | Cell[][]> | Cell[][];
}

/** The filter of a view's lists, which stands in the URL, and their download. */
export function ListTools({ name, load }: CsvSource) {
  const text = useText().states;
  const filter = useParams().get("filter") ?? "";
  const sheet = useMutation({
    meta: { failure: "download" },
    async mutationFn() {
      const whole = await load();
      // Excel takes the text for UTF-8 only after a byte order mark.
      download(`${name}.csv`, typeof whole === "string" ? `\ufeff${whole}` : toCsv(whole));
    },
  });
  return (
    <div className="list-tools push">
      <Filter
        label={text.filter}
        value={filter}
        onChange={(value) => update({ filter: value || undefined }, { replace: true })}
      />
      <button className="button" title={text.csv} disabled={sheet.isPending} onClick={() => sheet.mutate()}>
        <Download size={14} />
        CSV
      </button>
    </div>
  );
}
