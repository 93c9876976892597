import { expect, test } from "vitest";
import { mergeLinks } from "./model";
import { follow, narrow } from "./trail";

/** Reads edges written as "a.x > b.y kind", where a row edge has no column on the right. */
function graphOf(...lines) {
  const edges = lines.map((line) => {
    const [source, , target, kind = "identity"] = line.split(" ");
    const [[from, fromColumn], [to, toColumn]] = [source.split("."), target.split(".")];
    return { from, to, columns: [{ from: fromColumn, to: toColumn, kind }] };
  });
  const names = new Set(edges.flatMap(({ from, to }) => [from, to]));
  return { tables: [...names].map((name) => ({ name })), links: mergeLinks(edges) };
}

const linesOf = ({ links }) =>
  links.flatMap(({ from, to, columns }) =>
    columns.map((edge) => `${from}.${edge.from} > ${[to, edge.to].filter(Boolean).join(".")} ${edge.kind}`),
  );

function lit(graph, start, indirect = false) {
  const [table, column] = start.split(".");
  const { columns } = follow(graph.links, { table, column }, indirect);
  return [...columns].flatMap(([name, reached]) => [...reached].map((each) => `${name}.${each}`)).sort();
}

test("a trail runs both ways, but does not turn round", () => {
  const graph = graphOf("a.x > b.x", "a.x > sibling.x", "b.x > c.x", "other.x > c.x", "a.y > b.y");
  expect(lit(graph, "b.x")).toEqual(["a.x", "b.x", "c.x"]);
});

test("a trail follows row edges only when asked, and then to every column", () => {
  const graph = graphOf("a.state > b filter", "b.x > c.x");
  expect(lit(graph, "a.state")).toEqual(["a.state"]);
  expect(lit(graph, "a.state", true)).toEqual(["a.state", "b.", "b.x", "c.", "c.x"]);
  expect(lit(graph, "c.x", true)).toContain("a.state");
});

test("a trail keeps its column through a table that is copied whole, and ends on a cycle", () => {
  const graph = graphOf("a.x > b.x", "b.* > c.*", "c.x > a.x", "c.y > d.y");
  expect(lit(graph, "a.x")).toEqual(["a.x", "b.*", "b.x", "c.*", "c.x"]);
});

test("a graph narrows to a trail", () => {
  const graph = graphOf("a.x > b.x", "a.y > b.y", "a.x > sibling.x", "a.z > b filter");
  const narrowed = narrow(graph, follow(graph.links, { table: "b", column: "x" }, false));
  expect(narrowed.tables.map((table) => table.name)).toEqual(["a", "b"]);
  expect(linesOf(narrowed)).toEqual(["a.x > b.x identity"]);
});

test("a trail keeps fields apart, through copies", () => {
  const graph = graphOf("a.x > b.home", "b.home > c.home", "c.home > d.zip", "c.home > d.city");
  graph.links[0].columns[0].toField = "zip";
  for (const edge of graph.links[2].columns) edge.fromField = edge.to;
  expect(lit(graph, "a.x")).toEqual(["a.x", "b.home", "c.home", "d.zip"]);
  expect(lit(graph, "d.city")).toEqual(["b.home", "c.home", "d.city"]);
});

test("a filter's trail reaches a table that only counts rows, and the other way round", () => {
  const graph = graphOf("a.state > b filter", "a.x > b.x", "b.x > c.n");
  graph.links[1].columns = [];
  expect(lit(graph, "a.state", true)).toEqual(["a.state", "b.", "c."]);
  expect(lit(graph, "c.n", true)).toEqual(["a.", "a.state", "b.", "c.n"]);
});
