import { expect, test } from "vitest";
import { ownServer } from "./support/own.js";
import {
  button,
  card,
  cards,
  clickEdge,
  count,
  downloaded,
  litColumns,
  open,
  panel,
  text,
  texts,
} from "./support/page.js";

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const columnsOf = (table) => times(7, (i) => `c${table * 7 + i}`).join(", ");

/** A table of 140 columns, which 20 tables fill and 27 read. */
const warehouse = {
  "a.sql": [
    `CREATE TABLE dws.wide (${times(140, (i) => `c${i} INT`).join(", ")});`,
    ...times(
      20,
      (i) => `INSERT INTO dws.wide (${columnsOf(i)}) SELECT ${columnsOf(i)} FROM ${i < 14 ? "dwd" : "dim"}.in_${i};`,
    ),
    ...times(
      27,
      (i) => `CREATE TABLE ads.${i < 20 ? "rpt" : "app"}_${i} AS SELECT ${columnsOf(i % 20)} FROM dws.wide;`,
    ),
  ].join("\n"),
};
const box = (page, name) => page.locator(".box", { has: page.getByText(name, { exact: true }) });
const curves = (page, layer) =>
  expect.poll(() =>
    page
      .locator(`${layer} .wire-line`)
      .evaluateAll((all) => all.flatMap((path) => path.getAttribute("d").match(/M/g)).length),
  );

test("a wide table among 47 others is three boxes and three curves, all in view", async () => {
  const page = await open("/graph?table=wide&limit=50", { url: await ownServer(warehouse) });
  await texts(page.locator(".box-head")).toEqual(
    expect.arrayContaining(["dwd14 tables", "dim6 tables", "ads27 tables"]),
  );
  await curves(page, ".wires-all").toBe(3);
  await text(page.locator(".zoom-level")).toMatch(/^(100|9\d)%$/);

  await button(card(page, "dwd.in_1"), "dwd.in_1").hover();
  await curves(page, ".wires-near").toBe(1);

  // The path leads into the boxes, and to tables that their lists had left out.
  await card(page, "dws.wide").getByRole("searchbox").fill("c63");
  await button(card(page, "dws.wide"), "c63").click();
  await litColumns(page).toEqual(["ads.rpt_9.c63", "dwd.in_9.c63", "dws.wide.c63"]);
  await curves(page, ".wires-lit").toBe(2);
  await clickEdge(page, "dwd.in_9.c63", "dws.wide.c63");
  await text(panel(page)).toContain("a.sql:11");
});

test("boxes and cards open where they are, and the link keeps them so", async () => {
  const page = await open("/graph?table=wide&limit=50", { url: await ownServer(warehouse) });
  const before = await box(page, "dim").boundingBox();
  await button(page, /^dim 6 tables/).click();
  await count(page.locator(".box.open")).toBe(1);
  expect((await box(page, "dim").boundingBox()).y).toBeCloseTo(before.y, 0);
  await curves(page, ".wires-all").toBe(2 + 6);

  await button(card(page, "dim.in_14"), "7 columns").press("Enter");
  await button(box(page, "ads"), "17 more").press("Enter");
  await page.reload();
  await count(card(page, "dim.in_14").locator(".card-label")).toBe(7);
  await count(page.locator('.card[aria-label^="ads."]')).toBe(27);
});

test("tables are grouped by layer or not at all, and bundles come apart", async () => {
  const page = await open("/graph?table=wide&limit=50", { url: await ownServer(warehouse) });
  await page.getByLabel("Group").selectOption("By layer");
  await texts(page.locator(".box-title")).toEqual(expect.arrayContaining(["rpt_*", "app_*", "dwd", "dim"]));
  await page.getByLabel("Group").selectOption("None");
  await curves(page, ".wires-all").toBe(47);
  await cards(page, ".card:not(.bare)").toEqual(["dws.wide"]);
  await button(page, "Bundle").click();
  await curves(page, ".wires-all").toBe(47 * 7);
});

test("a picture has the boxes as they are, and the CSV every edge in them", async () => {
  const page = await open("/graph?table=wide&limit=50", { url: await ownServer(warehouse) });
  await button(page, "Export").click();
  expect(String(await downloaded(page, button(page, /^SVG/)))).toMatch(/>ads<.*>27 tables<.*>17 more<.*Several edges/s);
  await button(page, "Export").click();
  expect(String(await downloaded(page, button(page, /^CSV/))).match(/identity/g)).toHaveLength(47 * 7);
});
