import { expect, test } from "vitest";
import { button, count, csv, link, litColumns, main, open, retype, rows, sheet, text, texts } from "./support/page.js";
import { ownServer } from "./support/own.js";

const cells = (within, column) => texts(within.locator(`tbody td:nth-child(${column})`));

test("a table's impact has a verdict, its statements, and a list that sorts, filters and exports", main, async () => {
  const page = await open("/graph?table=core.loan");
  await link(page, "Impact").click();
  await text(sheet(page, "Verdict")).toBe("core.loan is in use1 statement reads it, and 4 tables lie downstream. ");
  await rows(sheet(page, "Read by")).toEqual(["fees.sql:1 copy branch fee core.tmp_fees"]);
  await rows(sheet(page, "Written by")).toEqual(["loan.sql:2 branch fee id"]);
  const further = sheet(page, "Further downstream");
  await cells(further, 2).toEqual(["core.tmp_fees", "mart.branch_fees", "mart.top_branches", "mart.yearly"]);
  await button(page, "Distance").click();
  await retype(page.getByRole("searchbox"), "mart");
  await cells(further, 1).toHaveLength(3);
  await page.reload();
  await cells(further, 1).toEqual(["4", "3", "2"]);
  await text(further.locator("header")).toContain("3 of 4");
  await rows(sheet(page, "Read by")).toEqual([]);
  expect(await csv(page)).toMatch(
    /^\ufeffrow,.*\nverdict,core\.loan,,in_use.*\nuse,core\.loan,.*\ndownstream,mart\.yearly,,,4,library\/fees\.sql/s,
  );

  await page.getByRole("searchbox").clear();
  await button(page, "Upstream").click();
  await cells(page, 2).toContain("mysql:library.readers");
});

test("a column that only filters is in use, and each table that it shapes has one row", main, async () => {
  const page = await open("/impact?table=raw.loans");
  await page.getByLabel("Column", { exact: true }).selectOption("state");
  await rows(sheet(page, "Read by")).toEqual(["loan.sql:2 filter core.loan"]);
  await cells(sheet(page, "Further downstream"), 3).toEqual(Array(5).fill("which rows"));
  await link(sheet(page, "Read by"), "loan.sql:2").click();
  await text(page.locator(".sheet.wanted")).toContain("l.state = 'returned'");
});

test("so is a column that only a query reads, also in its graph and in the CSV", async () => {
  const page = await open("/graph?table=raw.loans&column=book_id");
  await text(page.locator(".diagram-notices")).toContain("1 statement reads it and writes nothing from it");
  await link(page, "What depends on it").click();
  await rows(sheet(page, "Read by")).toEqual(["loan.sql:10 select writes nothing from it"]);
  expect(await csv(page)).toContain("use,raw.loans,book_id,select,,library/loan.sql");
  await link(sheet(page, "Read by"), "loan.sql:10").click();
  await rows(sheet(page, "Also reads")).toEqual(["loan.sql:10 raw.loans book_id"]);
});

test("so is a column of a table that its own job rewrites", async () => {
  const url = await ownServer({
    "rider.sql": `CREATE TABLE IF NOT EXISTS dim.rider (id INT, valid_from DATE);
      INSERT OVERWRITE TABLE dim.rider SELECT id, valid_from FROM dim.rider;`,
  });
  const page = await open("/impact?table=dim.rider&column=valid_from", { url });
  await text(sheet(page, "Verdict")).toContain("dim.rider.valid_from is in use");
  await rows(sheet(page, "Read by")).toEqual(["rider.sql:2 copy dim.rider"]);
});

test("a gap is a doubt only for what it names, in either language", async () => {
  const page = await open("/impact?table=raw.unused");
  await text(sheet(page, "Verdict")).toContain("raw.unused is unused");
  await count(sheet(page, "Doubts")).toBe(0);

  await page.goto("/impact?table=raw.doubted");
  await text(sheet(page, "Verdict")).toContain("may be in useNothing is known to read it, but 1 gap could hide a use.");
  expect(await csv(page)).toContain("doubt,raw.doubted,,syntax,,library/broken.sql");
  await button(page, "中文").click();
  await text(sheet(page, "结论")).toContain("raw.doubted 可能仍在使用");
  await link(sheet(page, "疑点"), /^broken\.sql:2/).click();
  await texts(page.getByRole("heading", { level: 1 })).toEqual(["broken.sql"]);
});

test("a column's impact leads to the way that the column takes", async () => {
  const page = await open("/impact?table=raw.loans&column=fee_cents");
  const further = sheet(page, "Further downstream");
  await cells(further, 3).toEqual(["fee", "fee", "fees", "feeswhich rows", "feeswhich rows"]);
  await link(further.locator("tbody tr").last(), "Path").click();
  await litColumns(page).toContain("mart.yearly.fees");
  await page.goBack();
  await cells(further, 1).toEqual(["1", "2", "3", "4", "5"]);
});

test("a field has its own impact, path and evidence", async () => {
  const page = await open("/");
  await page.getByRole("combobox").fill("post.members.home.zip");
  await page.keyboard.press("Enter");
  await litColumns(page).toEqual([
    "post.copies.home",
    "post.copies.home.zip",
    "post.members.home",
    "post.members.home.zip",
    "post.zones.zone",
  ]);
  await link(page, "What depends on it").click();
  await cells(sheet(page, "Further downstream"), 3).toEqual(["home.zip", "zone"]);

  await page.goto("/graph?table=post.zones&edge=post.copies&edge=post.zones");
  await text(page.getByRole("complementary")).toMatch(/home\.city → town.*home\.zip → zone/);
});

test("on a phone each row is a block that names its cells, and no name breaks", async () => {
  const page = await open("/impact?table=raw.loans", { viewport: { width: 390, height: 800 } });
  const target = sheet(page, "Read by").locator("td").filter({ hasText: "core.loan" });
  expect(await target.evaluate((cell) => getComputedStyle(cell, "::before").content)).toMatch(/Into|data-title/);
  const heights = await page.locator("td .name").evaluateAll((all) => all.map((name) => name.offsetHeight));
  expect(heights.length).toBeGreaterThan(10);
  expect(Math.max(...heights)).toBeLessThan(24);
});

test("a use that fills a temporary table says so, and leads to its SQL", async () => {
  const sql = "CREATE TEMPORARY TABLE net AS SELECT amt * 0.81 amt FROM d.o;\nINSERT INTO d.t SELECT sum(amt) FROM net";
  const page = await open("/impact?table=d.o&column=amt", { url: await ownServer({ "a.sql": sql }) });
  await rows(sheet(page, "Read by")).toEqual(["a.sql:1 transformation a temporary table or variable"]);
  await link(page, "a.sql:1").click();
  await text(page.locator(".wanted details[open]")).toContain("amt * 0.81");
});
