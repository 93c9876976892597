import { type Cause, causesOf, graphOf } from "../graph/inside";
import type { Graph } from "../graph/model";
import type { InsideView } from "../graph/types";
import { byteIndexer } from "../lib/text";

/** A script, its lineage, and what joins the two. */
export interface Analysis extends InsideView {
  script: string;
  graph: Graph;
  causes: Cause[];
}

export function analyse(script: string, view: InsideView): Analysis {
  const indexOf = byteIndexer(script);
  const causes = view.statements.flatMap((statement) => {
    const start = indexOf(statement.offset);
    // Where variables were filled in, spans no longer fit the script, and the statement runs to its semicolon.
    const verbatim = script.startsWith(statement.sql, start);
    const end = verbatim ? start + statement.sql.length : `${script};`.indexOf(";", start);
    return causesOf(statement, [start, end], verbatim);
  });
  return { ...view, script, graph: graphOf(view), causes };
}
