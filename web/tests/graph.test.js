import { expect, test } from "vitest";

import {
  button,
  card,
  cards,
  clickEdge,
  count,
  downloaded,
  link,
  litColumns,
  main,
  open,
  panel,
  text,
  texts,
} from "./support/page.js";
import { ownServer } from "./support/own.js";

const near = ["core.loan", "core.tmp_fees", "raw.loans", "raw.readers"];

test("the graph opens near its table, and grows around the card that was clicked", main, async () => {
  const page = await open("/graph?table=core.loan&depth=1");
  await cards(page).toEqual(near);
  const place = async () => {
    const { x, y } = await card(page, "raw.readers").boundingBox();
    return [Math.round(x), Math.round(y)];
  };
  const before = await place();
  await button(card(page, "raw.readers"), "Show more upstream: 1 table hidden").click();
  await cards(page, ".card.tone-database").toEqual(["mysql:library.readers"]);
  expect(await place()).toEqual(before);
  await count(button(card(page, "raw.readers"), /hidden/)).toBe(0);

  await page.reload();
  await cards(page).toContain("mysql:library.readers");
  await page.goBack();
  await cards(page).toEqual(near);
});

test("direction, depth, detail and jobs", async () => {
  const page = await open("/graph?table=core.tmp_fees&depth=1");
  await button(page, "Downstream").click();
  await cards(page).toEqual(["core.tmp_fees", "mart.branch_fees"]);
  await page.getByLabel("Depth").selectOption("All");
  await cards(page).toEqual(["core.tmp_fees", "mart.branch_fees", "mart.top_branches", "mart.yearly"]);
  await text(card(page, "mart.top_branches")).toContain("View");

  await button(page, "Tables").click();
  await count(page.locator(".card-row")).toBe(0);
  await button(page, "Jobs").click();
  await texts(page.locator(".card.tone-job")).toEqual(["fees.sql", "fees.sql", "fees.sql"]);
});

test("a column lights its whole path, beyond the depth, and dims the rest", main, async () => {
  const page = await open("/graph?table=core.loan&depth=1");
  await button(card(page, "core.loan"), "fee").click();
  await litColumns(page).toEqual(
    expect.arrayContaining(["raw.loans.fee_cents", "core.tmp_fees.fee", "mart.top_branches.fees", "mart.yearly.fees"]),
  );
  await litColumns(page).not.toContain("core.loan.branch");
  await cards(page, ".card.dim").toEqual(["raw.readers"]);

  await page.keyboard.press("Escape");
  await litColumns(page).toEqual([]);
  await cards(page).toEqual(near);
});

test("a column's path can be drawn alone, with its formulas", async () => {
  const page = await open("/graph?table=core.loan&depth=1&column=fee");
  await button(page, "Only its path").click();
  await cards(page).toEqual([
    "core.loan",
    "core.tmp_fees",
    "mart.branch_fees",
    "mart.top_branches",
    "mart.yearly",
    "raw.loans",
  ]);
  await texts(card(page, "core.loan").locator(".card-row")).toEqual(["fee", "= to_euros(l.fee_cents)"]);
  await button(card(page, "mart.branch_fees"), "= sum(fee)").click();
  await texts(panel(page).locator("mark")).toEqual(["sum(fee)"]);
  await button(page, "Stop following").click();
  await cards(page).toEqual(near);
});

test("a link may spell names loosely, and one to a column that is gone says so", async () => {
  const page = await open("/graph?table=LOAN&column=FEE");
  await litColumns(page).toContain("raw.loans.fee_cents");
  expect(new URL(page.url()).search).toBe("?table=core.loan&column=fee");

  await page.goto("/graph?table=core.loan&column=gone&only=1&depth=1");
  await text(page.locator(".diagram-notices")).toContain("core.loan has no column gone");
  await cards(page, ".card:not(.dim)").toEqual(near);

  await page.goto("/graph");
  await text(page.getByRole("alert")).toContain("Check that the link is whole");
});

test("the pointer on a column lights its edges", async () => {
  const page = await open("/graph?table=core.loan&depth=1");
  const curves = () =>
    page.locator(".wires-near .wire-line").evaluateAll((all) => all[0]?.getAttribute("d").split("M").length - 1);
  await button(card(page, "raw.loans"), "id").hover();
  await expect.poll(curves).toBe(1);
  await button(card(page, "core.loan"), "fee").hover();
  await expect.poll(curves).toBe(2);
});

test("an edge stays in view when its panel opens", async () => {
  const page = await open("/graph?table=core.loan");
  await clickEdge(page, "core.tmp_fees", "mart.branch_fees");
  await count(panel(page)).toBe(1);
  const room = async () => {
    const [target, details] = [await card(page, "mart.branch_fees").boundingBox(), await panel(page).boundingBox()];
    return details.x - target.x - target.width;
  };
  await expect.poll(room).toBeGreaterThan(0);
});

test("a column chosen in the panel switches a graph of tables to columns", async () => {
  const page = await open("/graph?table=core.loan&detail=tables&show=core.loan");
  await button(panel(page), /^fee/).click();
  await litColumns(page).toContain("raw.loans.fee_cents");
});

test("indirect edges are dashed, and optional", async () => {
  const page = await open("/graph?table=raw.loans&column=state&depth=1");
  const dashed = page.locator('.wire[data-from="raw.loans"] > .indirect');
  await count(dashed).toBe(0);
  await text(page.locator(".diagram-notices")).toContain("also joins, filters or groups the rows of 1 table");
  await button(page, "Indirect").click();
  await count(dashed).toBe(1);
  await litColumns(page).toContain("mart.yearly.fees");
});

test("a column that only filters its own table is shown to be in use, with no loop among the tables", async () => {
  const page = await open("/graph?table=raw.readers&column=name&depth=1");
  await text(page.locator(".diagram-notices")).toContain("also joins, filters or groups the rows of 1 table");
  const loop = page.locator('.wire[data-from="raw.readers"][data-to="raw.readers"]');
  await count(loop).toBe(0);
  await button(page, "Indirect").click();
  await count(loop).toBe(1);
  await litColumns(page).toContain("core.loan.branch");
});

test("hidden tables are bridged, even at the end of the depth", async () => {
  const page = await open("/graph?table=core.loan&depth=1&direction=downstream");
  await page.getByLabel("Hide").fill("tmp_*");
  await page.keyboard.press("Enter");
  await cards(page).toEqual(["core.loan", "mart.branch_fees"]);
  await button(card(page, "core.loan"), "fee").click();
  await litColumns(page).toContain("mart.yearly.fees");
  await clickEdge(page, "core.loan.fee", "mart.branch_fees.fees");
  await text(panel(page)).toMatch(/fees\.sql:1.*fees\.sql:3/s);
});

test("an edge shows its job, file, line and SQL, with the expression marked", main, async () => {
  const page = await open("/graph?table=core.loan&column=fee");
  await clickEdge(page, "raw.loans.fee_cents", "core.loan.fee");
  await text(panel(page).locator("mark")).toMatch(/^to_euros\(l\.fee_cents\)( AS fee)?$/);
  await text(panel(page)).toContain("loan.sql:2");
  expect(await panel(page).locator(".sql-line:has(mark)").getAttribute("data-line")).toBe("5");

  await button(panel(page), /^state/).click();
  await page.reload();
  await text(panel(page).locator("mark")).toContain("l.state");
});

test("a table shows its columns, comments, writers and readers, and leads to its edges", async () => {
  const page = await open("/graph?table=core.loan");
  await button(card(page, "raw.loans"), "raw.loans").press("Enter");
  await text(panel(page)).toMatch(
    /Books lent.*fee_cents逾期罚金.*daypartition.*Written by.*import\.sh.*Read by.*loan\.sql/,
  );
  await button(panel(page), /^core\.loan/).press("Enter");
  await text(panel(page)).toContain("Evidence");
  await page.keyboard.press("Escape");
  await count(panel(page)).toBe(0);
});

test("cycles and self-loops are drawn", async () => {
  const page = await open("/graph?table=ring.stock&detail=tables");
  await count(page.locator(".wire")).toBe(3);
  await count(page.locator(".wire.returning")).toBe(2);
  await clickEdge(page, "ring.stock", "ring.stock");
  await text(panel(page)).toContain("ring.sql:3");
});

test("a table of 1,000 columns shows the connected one first, and can be filtered", async () => {
  const page = await open("/graph?table=big.wide");
  const wide = card(page, "big.wide");
  await texts(wide.locator(".card-label").first()).toEqual(["c700"]);
  await button(wide, /more$/).press("Enter");
  await wide.getByRole("searchbox").fill("c999");
  await texts(wide.locator(".card-label")).toEqual(["c999"]);
  await button(wide, "c999").click();
  await text(page.locator(".diagram-notices")).toContain("No known job takes this column");
});

test("a table with 2,000 consumers draws the nearest, counts the rest and lists them all", async () => {
  const page = await open("/graph?table=big.hub");
  await text(page.getByRole("status")).toContain("Only the nearest 26 tables");
  await button(page, "Show more downstream: 1,975 tables hidden").click();
  await count(button(page, "Show more downstream: 1,963 tables hidden")).toBe(1);
  await link(page, "List them all").click();
  await text(page.locator(".sheet-head")).toContain("Further downstream2,000");
});

test("zoom, fit and the minimap", async () => {
  const page = await open("/graph?table=core.loan&depth=0");
  await count(page.locator(".minimap-card")).toBe(await page.locator(".card").count());
  await button(page, "Fit to window").click();
  const level = page.locator(".zoom-level");
  await level.click();
  await text(level).toBe("100%");
  await button(page, "Zoom in").click();
  await text(level).toBe("120%");
  await button(page, "Fit to window").click();
  const inside = (all) =>
    all.every((each) => each.getBoundingClientRect().left >= 0 && each.getBoundingClientRect().right <= innerWidth);
  await expect.poll(() => page.locator(".card").evaluateAll(inside)).toBe(true);
});

test("an unknown table suggests names, and a lone one says so", async () => {
  const page = await open("/graph?table=raw.unusd");
  await link(page.getByRole("alert"), "raw.unused").click();
  await text(page.getByRole("status")).toContain("No known job takes data");
});

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i)).join("\n");

test("hiding on a graph that is cut short shows what lies behind, and the notice goes once all is drawn", async () => {
  const url = await ownServer({
    "a.sql": times(
      30,
      (i) => `CREATE TABLE d.tmp_${i} AS SELECT x FROM d.hub; CREATE TABLE e.out_${i} AS SELECT x FROM d.tmp_${i};`,
    ),
  });
  const page = await open("/graph?table=d.hub&hide=tmp_*&group=none", { url });
  await text(page.locator(".diagram-notices")).toMatch(/Only the nearest 26 tables.*30 tables hidden and bridged/);
  await button(page, "Export").click();
  expect(String(await downloaded(page, button(page, /^SVG/)))).toMatch(
    /Only the nearest 26 tables are drawn.*30 tables hidden/,
  );
  await button(page, "Show more downstream: 5 tables hidden").press("Enter");
  await count(page.locator(".card")).toBe(31);
  await text(page.locator(".diagram-notices")).not.toContain("Only the nearest");
});

test("a card counts the formulas that it leaves out, and keeps those of a hidden neighbour", async () => {
  const url = await ownServer({
    "a.sql": `CREATE TABLE d.tmp AS SELECT amt * 0.81 AS v FROM d.o; INSERT INTO d.t (v) SELECT v FROM d.tmp;
      ${times(5, (i) => `INSERT INTO d.u (v) SELECT v + ${i} FROM d.t;`)}`,
  });
  const page = await open("/graph?table=d.t&column=v&only=1&hide=tmp", { url });
  await texts(card(page, "d.t").locator(".card-formula")).toEqual(["= amt * 0.81"]);
  await texts(card(page, "d.u").locator(".card-formula")).toEqual(["= v + 0", "= v + 1", "= v + 2", "… +2"]);
});

test("centring keeps the settings, and a card's filter keeps the followed column", async () => {
  const page = await open("/graph?table=core.loan&depth=1&hide=top&show=raw.loans");
  await button(panel(page), "Centre here").click();
  await cards(page, ".card.focus").toEqual(["raw.loans"]);
  expect(new URL(page.url()).search).toBe("?depth=1&hide=top&table=raw.loans");

  await page.goto("/graph?table=big.wide&column=c700");
  const wide = card(page, "big.wide");
  await button(wide, /more$/).press("Enter");
  await wide.getByRole("searchbox").fill("c999");
  await texts(wide.locator(".card-label")).toEqual(["c700", "c999"]);
});

test("evidence shows the statements on the way, and marks a command that has no line numbers", async () => {
  const url = await ownServer({
    "a.sql": "CREATE TEMPORARY TABLE net AS SELECT amt * 0.81 amt FROM d.o;\nINSERT INTO d.t SELECT sum(amt) FROM net",
    "pull.sh":
      "sqoop import \\\n --connect jdbc:mysql://db/shop --table orders --columns amt --hive-import --hive-table d.o",
  });
  const page = await open("/graph?table=d.t&edge=d.o&edge=d.t", { url });
  await text(panel(page).locator(".passages")).toMatch(/a\.sql:1.*amt \* 0\.81/s);

  await page.goto("/graph?table=d.o&edge=mysql:shop.orders&edge=d.o");
  await texts(panel(page).locator("mark")).toEqual(["orders"]);
  await count(panel(page).locator(".sql-line[data-line]")).toBe(0);
});

test("a double click on a card at the right centres on it, though the panel comes under the pointer", async () => {
  const page = await open("/graph?table=core.loan&depth=0");
  await button(page, "Fit to window").click();
  const { x, y } = await button(card(page, "mart.yearly"), "mart.yearly").boundingBox();
  await page.mouse.click(x + 20, y + 10);
  await count(panel(page)).toBe(1);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await cards(page, ".card.focus").toEqual(["mart.yearly"]);
  expect(new URL(page.url()).search).toBe("?depth=0&table=mart.yearly");
});

test("Shift and an arrow open the SQL of the edge on that side", main, async () => {
  const page = await open("/graph?table=core.loan");
  await button(card(page, "core.loan"), "fee").press("Shift+ArrowLeft");
  await text(panel(page).locator("mark")).toContain("to_euros(l.fee_cents)");
});

test("dragging pans, and selects nothing", main, async () => {
  const page = await open("/graph?table=core.loan&depth=1");
  const before = await card(page, "core.loan").boundingBox();
  await page.mouse.move(before.x + 30, before.y + 10);
  await page.mouse.down();
  await page.mouse.move(before.x + 130, before.y + 60, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => Math.round((await card(page, "core.loan").boundingBox()).x - before.x)).toBe(100);
  await count(panel(page)).toBe(0);
});

test("a column's graph counts the doubts about it, and leads to them", async () => {
  const url = await ownServer({
    "a.sql": "CREATE TABLE d.s (x INT, y INT); CREATE TABLE d.t AS SELECT y FROM d.s",
    "broken.sql": "INSERT INTO d.u SELECT x FROM d.s WHERE )",
  });
  const page = await open("/graph?table=d.s&column=x", { url });
  await text(page.locator(".diagram-notices")).toMatch(/No known job takes this column.*1 doubt could hide other uses/);
  await link(page, "See why").click();
  await text(page.locator("main")).toContain("broken.sql");
});
