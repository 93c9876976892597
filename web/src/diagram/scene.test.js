import { expect, test } from "vitest";
import { mergeLinks } from "../graph/model";
import { compose } from "./scene";
import { sketch } from "./sketch";

const columns = { columns: true, jobs: false, indirect: true };

function draw(graph, display = columns, { anchor, ...emphasis } = {}) {
  const look = { unfolded: new Map(), grouping: "none", bundled: false };
  return compose(sketch(graph, display, { ...look, ...emphasis }), anchor && [anchor]);
}

/** Tables of all sizes with hubs, long edges, cycles and self-loops. */
function randomGraph(seed, size) {
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const tables = Array.from({ length: size }, (_, i) => ({
    name: `db${random(3)}.t${i}${"_long".repeat(random(9))}`,
    columns: Array.from({ length: random(14) }, (_, column) => ({ name: `c${column}` })),
  }));
  const edges = Array.from({ length: size * 2 }, () => {
    const to = random(size);
    const from = random(8) === 0 ? random(size) : random(to + 1);
    const edge = { from: `c${random(14)}`, to: `c${random(14)}`, kind: "identity" };
    return { from: tables[from].name, to: tables[to].name, columns: [edge] };
  });
  return {
    tables,
    links: mergeLinks(edges).map((link) => ({
      ...link,
      jobs: [`s/job${random(3)}.sql`, "s/other.sql"].slice(0, 1 + random(2)),
    })),
  };
}

/** Points along a path of M, C and H commands. */
function pointsOf(path) {
  const points = [];
  let [x, y] = [0, 0];
  for (const [, command, rest] of path.matchAll(/([MCH])([^MCH]*)/g)) {
    const n = rest.split(" ").map(Number);
    const curve = { M: [...n, ...n, ...n], H: [x, y, n[0], y, n[0], y], C: n }[command];
    for (let t = 0; command !== "M" && t <= 1; t += 0.05) {
      const at = (p, i) =>
        (1 - t) ** 3 * p + 3 * (1 - t) * t * ((1 - t) * curve[i] + t * curve[i + 2]) + t ** 3 * curve[i + 4];
      points.push({ x: at(x, 0), y: at(y, 1), width: 0, height: 0 });
    }
    [x, y] = curve.slice(4);
  }
  return points;
}

const meet = (a, b) =>
  a.x + 0.5 < b.x + b.width && b.x + 0.5 < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const seeds = Array.from({ length: 30 }, (_, i) => i + 1);

test.each(seeds)("nothing lies on a card or a box, and every edge is drawn (seed %i)", (seed) => {
  const display = seed % 3 === 0 ? { columns: false, jobs: true, indirect: false } : columns;
  const look = {
    grouping: seed % 2 ? "database" : "none",
    bundled: seed % 4 === 1,
    unfolded: new Map([["[db1]", { open: true }]]),
  };
  const graph = randomGraph(seed, seed <= 8 ? seed * 12 : seed - 4);
  const { cards, boxes, wires, trunks } = draw(graph, display, look);
  const solid = [...[...cards.values()].filter((card) => !card.listed), ...boxes.filter((box) => !box.open)];
  const strands = [
    ...wires.flatMap((wire) => [...wire.resting, ...wire.strands]),
    ...trunks.map((trunk) => trunk.strand),
  ];
  const points = strands.flatMap((strand) => pointsOf(strand.path));
  expect(points.length).toBeGreaterThan(100);
  expect(points.filter(({ x, y }) => !Number.isFinite(x + y))).toEqual([]);
  expect(solid.filter((each) => solid.some((other) => other !== each && meet(each, other)))).toEqual([]);
  expect(points.filter((point) => solid.some((each) => meet(point, each)))).toEqual([]);

  const drawn = [...wires.filter((wire) => !wire.boxed), ...trunks.flatMap((trunk) => trunk.wires)];
  expect(new Set(drawn.map((wire) => wire.link))).toEqual(new Set(graph.links));
  const counted = [...cards.values(), ...boxes.flatMap((box) => box.folded)].filter((card) => card.table);
  expect(counted.length).toBe(graph.tables.length);
});

test.each(seeds)("only an edge that closes a cycle runs backwards (seed %i)", (seed) => {
  const graph = randomGraph(seed, 40);
  const reaches = (from, to, met = new Set()) =>
    from === to ||
    (!met.has(from) && met.add(from) && graph.links.some((link) => link.from === from && reaches(link.to, to, met)));
  const { wires } = draw(graph, columns, { grouping: "database" });
  expect(wires.filter(({ returning, from, to }) => returning && !reaches(to, from))).toEqual([]);
});

test("the anchor keeps its place", () => {
  const graph = randomGraph(9, 12);
  const anchor = { id: graph.tables[5].name, x: 123, y: -456 };
  expect(draw(graph, columns, { anchor }).cards.get(anchor.id)).toMatchObject(anchor);
});

test("a wide table shows its connected and lit columns, and counts the rest", () => {
  const wide = { name: "a", columns: Array.from({ length: 1000 }, (_, i) => ({ name: `c${i}` })) };
  const links = mergeLinks([{ from: "a", to: "b", columns: [{ from: "c700", to: "x", kind: "identity" }] }]);
  const trail = { start: { table: "a", column: "c900" }, columns: new Map([["a", new Set(["c900"])]]) };
  const { rows, folded } = draw({ tables: [wide, { name: "b" }], links }, columns, { trail }).cards.get("a");
  const names = rows.filter((row) => row.kind === "column").map((row) => row.name);
  expect([names[0], names.at(-1), names.length + folded]).toEqual(["c700", "c900", 1000]);
});

const copies = (from, to, names) => ({
  from,
  to,
  columns: names.map((name) => ({ from: name, to: name, kind: "identity" })),
});
const typed = (names) => names.map((name) => ({ name, type: "int" }));
const isLevel = ({ path }) => new Set(pointsOf(path).map(({ y }) => Math.round(y))).size === 1;

test("tables that are declared nowhere take the order of their neighbours, and stand level with them", () => {
  const names = ["x", "y", "z"];
  const undeclared = (name) => ({ name, columns: names.map((column) => ({ name: column })) });
  const tables = [undeclared("a"), undeclared("b"), { name: "c", columns: typed(["w", "z", "x", "y"]) }];
  const { cards, wires } = draw({
    tables,
    links: mergeLinks([copies("a", "b", names), copies("b", "c", names)]),
  });
  expect(cards.get("a").rows.map((row) => row.name)).toEqual(["z", "x", "y"]);
  expect(wires.flatMap((wire) => wire.strands).map(isLevel)).toEqual(Array(6).fill(true));
});

test("columns that a table copies onto themselves share one loop", () => {
  const link = copies("a", "a", ["x", "y", "z"]);
  link.columns.push({ from: "x", to: "y", kind: "identity" });
  const { wires } = draw({ tables: [{ name: "a", columns: typed(["x", "y", "z"]) }], links: mergeLinks([link]) });
  expect(wires[0].strands.map((strand) => strand.edges.length)).toEqual([3, 1]);
});

test("a job with two targets does not join one's source to the other", () => {
  const tables = ["a", "b", "c", "d"].map((name) => ({ name }));
  const links = ["ab", "cd"].map(([from, to]) => ({ from, to, columns: [], jobs: ["s/job.sql"] }));
  const { wires } = draw({ tables, links }, { columns: false, jobs: true });
  const after = (ids) => wires.filter((wire) => ids.includes(wire.from)).map((wire) => wire.to);
  expect(after(after(["a"]))).toEqual(["b"]);
});
