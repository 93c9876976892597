import { expect, test } from "vitest";
import {
  button,
  cards,
  count,
  csv,
  link,
  litColumns,
  main,
  open,
  panel,
  rows,
  sheet,
  text,
  texts,
} from "./support/page.js";
import { ownServer } from "./support/own.js";

test("search leads by keyboard to the graph, and a column to its path", main, async () => {
  const page = await open("/");
  await page.keyboard.type("core.loan");
  await page.keyboard.press("Enter");
  await cards(page, ".card.focus").toEqual(["core.loan"]);

  await page.keyboard.press("/");
  await page.keyboard.type("fee_cents");
  await texts(page.getByRole("option").locator(".mono")).toEqual(["raw.loans.fee_cents"]);
  await page.keyboard.press("Enter");
  await litColumns(page).toContain("mart.yearly.fees");
  await count(page.locator(".card.dim")).toBe(0);

  await page.goBack();
  await cards(page, ".card.focus").toEqual(["core.loan"]);
});

test("arrows choose among results, Escape closes them, and a miss says what to do", async () => {
  const page = await open("/");
  const options = page.getByRole("option");
  await page.getByRole("combobox").fill("ring.");
  await count(options).toBeGreaterThan(1);
  await page.keyboard.press("ArrowDown");
  await expect.poll(() => options.nth(1).getAttribute("aria-selected")).toBe("true");
  await page.keyboard.press("Escape");
  await count(options).toBe(0);

  await page.getByRole("combobox").fill("逾期");
  await texts(options.locator(".mono")).toEqual(["raw.loans.fee_cents"]);
  await page.getByRole("combobox").fill("zzzzqq");
  await text(page.getByRole("status")).toContain("Try a shorter part");

  await page.getByRole("combobox").fill("fees.sql");
  await page.keyboard.press("Enter");
  await texts(page.getByRole("heading", { level: 1 })).toEqual(["fees.sql"]);
});

test("the Sankey diagram opens down to tables, and then to the SQL", main, async () => {
  const page = await open("/");
  await link(page, /^raw → core/).press("Enter");
  await texts(page.locator(".sankey text")).toEqual(expect.arrayContaining(["loans", "readers", "loan"]));
  await link(page, /^loans → loan/).press("Enter");
  await text(panel(page)).toContain("loan.sql:2");
});

test("a database lists its tables", async () => {
  const page = await open("/");
  await link(page.getByRole("region", { name: "Systems and databases" }), /^mart/).click();
  await page.getByRole("searchbox").fill("year");
  await texts(page.locator("tbody td")).toEqual(["mart.yearly", "1", "0"]);
});

test("open gaps lead to their job", async () => {
  const page = await open("/");
  await text(page.getByRole("region", { name: "Open gaps" })).toContain("Syntax error");
  await link(page, "See all").click();
  await link(page, /^broken\.sql:2/).click();
  await texts(page.getByRole("heading", { level: 1 })).toEqual(["broken.sql"]);
});

test("a function lists the jobs that call it", async () => {
  const page = await open("/functions");
  await text(page.locator("tbody")).toContain("money.jar");
  await link(page, "to_euros").click();
  await texts(page.locator("tbody a")).toEqual(["loan.sql"]);
});

test("a logged job tells when and how often it ran", async () => {
  const page = await open("/graph?table=logged.visits&jobs=1");
  await page.locator(".card-job").click();
  await text(panel(page)).toMatch(/First seenMar \d, 2024.*Last seenMay \d+, 2024.*Runs3/);
});

test("language and theme follow the browser, and then the user", async () => {
  const page = await open("/", { locale: "zh-CN", colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await count(link(page, "总览")).toBe(1);
  const dark = await background();

  await button(page, "English").click();
  await button(page, "Light theme").click();
  await page.reload();
  await count(link(page, "Overview")).toBe(1);
  expect(await page.getAttribute("html", "lang")).toBe("en");
  expect(await background()).not.toBe(dark);
});

test("the first view is under 300 KB, with neither the drawing nor Chinese", async () => {
  const page = await open("/");
  await page.evaluate(() => document.fonts.ready);
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.toJSON()));
  expect(loaded.filter(({ name }) => /zh-|Playground|GraphPage/.test(name))).toEqual([]);
  expect(loaded.reduce((size, entry) => size + entry.encodedBodySize, 0)).toBeLessThan(300_000);
});

test("search forgives a slip, and says when there is more", async () => {
  const page = await open("/");
  await page.getByRole("combobox").fill("raw.lons");
  await text(page.getByRole("status")).toContain("these are close");
  await texts(page.getByRole("option").locator(".mono")).toEqual(["raw.loans"]);
  await page.getByRole("combobox").fill("brnach");
  await texts(page.getByRole("option").locator(".mono")).toContain("mart.branch_fees");
  await page.getByRole("combobox").fill("fan_");
  await text(page.getByRole("status")).toContain("the best 20; there are more");
  await button(page, "Show more").click();
  await count(page.getByRole("option")).toBe(100);
});

test("lists of jobs and gaps go on past what was first sent", async () => {
  const files = Array.from({ length: 1010 }, (_, i) => [
    `${1000 + i}.sql`,
    `INSERT INTO d.t SELECT ${i < 130 ? "FROM WHERE" : "1"}`,
  ]);
  const page = await open("/jobs", { url: await ownServer(Object.fromEntries(files)) });
  await page.getByRole("searchbox").fill("2009");
  await texts(page.locator("tbody a")).toEqual(["2009.sql"]);
  expect((await csv(page)).trim().split("\r\n")).toHaveLength(1011);

  await link(page, "Gaps").click();
  const syntax = page.locator(".gap-group").first();
  for (const shown of [24, 72, 130]) {
    await button(syntax, "Show more").click();
    await count(syntax.locator(".gap")).toBe(shown);
  }
  await page.getByRole("searchbox").fill("1129");
  await texts(page.locator(".gap a")).toEqual([expect.stringContaining("1129.sql:1")]);
  expect((await csv(page)).match(/^error,syntax,etl,/gm)).toHaveLength(130);
});

test("each file's fate is listed, an unread one is a doubt, and an accepted gap is none", async () => {
  const url = await ownServer({
    "a.sql": "CREATE TABLE d.t (x INT, y INT)",
    "report.rb": 'db.query("select x from d.t")',
    "run.sh": "spark-submit --class a.Mail mail.jar",
    "riverhead.yaml": "accept:\n  - {subject: mail.jar, reason: it only sends mail}",
  });
  const page = await open("/files", { url });
  await button(page, /^Not read/).click();
  await text(page.locator("tbody")).toContain("etl/report.rb");
  expect(await csv(page)).toMatch(/etl,a\.sql,read,.*etl,report\.rb,not_read,,it is in no format/s);
  await link(page, "Gaps").click();
  await text(page.getByRole("region", { name: "Accepted in riverhead.yaml" })).toContain("it only sends mail");
  await page.goto("/impact?table=d.t&column=x");
  await text(page.getByRole("region", { name: "Doubts" })).toContain("report.rb");
  await page.getByLabel("Column", { exact: true }).selectOption("y");
  await text(page.getByRole("region", { name: "Verdict" })).toContain("is unused");
});

test("a routine's page shows its calls both ways", async () => {
  const files = {
    "load.sql":
      "CREATE PROCEDURE dbo.load_sales AS BEGIN INSERT INTO dbo.sales (x) SELECT x FROM dbo.orders; EXEC dbo.notify; END",
    "night.sql": "EXEC dbo.load_sales;",
  };
  const page = await open("/job?id=etl/night.sql", { url: await ownServer(files, "--dialect", "sqlserver") });
  await link(page.getByRole("region", { name: "Calls these routines" }), /dbo\.load_sales$/).click();
  await text(page.getByRole("region", { name: "Calls these routines" })).toMatch(/dbo\.notify\s*not read/);
  await link(page.getByRole("region", { name: "Called by" }), "night.sql:1").click();
  await texts(page.getByRole("heading", { level: 1 })).toEqual(["night.sql"]);

  await link(page, "Jobs").click();
  await link(page, "Routines").click();
  await rows(sheet(page, "1 routine")).toEqual([expect.stringMatching(/dbo\.load_sales etl\/load\.sql$/)]);
});

test("search finds a table that only a query reads, and its impact names the query", async () => {
  const page = await open("/", { url: await ownServer({ "report.sql": "SELECT x FROM d.only_read" }) });
  await page.getByRole("combobox").fill("only_re");
  await texts(page.getByRole("option").locator(".mono")).toEqual(["d.only_read"]);
  await page.keyboard.press("Enter");
  await link(page, "Impact").click();
  await text(sheet(page, "Read by")).toContain("report.sql:1");
});

test("the overview fits a window of 1280 pixels, however many layers it has", async () => {
  const layer = (i) => `a_layer_with_a_long_name_${i}.t`;
  const steps = Array.from({ length: 11 }, (_, i) => `INSERT INTO ${layer(i + 1)} (x) SELECT x FROM ${layer(i)};`);
  const url = await ownServer({ "a.sql": steps.join("\n") });
  const page = await open("/", { url, viewport: { width: 1280, height: 720 } });
  const boxes = await page
    .locator(".sankey text")
    .evaluateAll((all) => all.map((label) => label.getBoundingClientRect().toJSON()));
  const frame = await sheet(page, "Flow between databases").boundingBox();
  expect(boxes).toHaveLength(12);
  for (const box of boxes) {
    expect(box.left).toBeGreaterThan(frame.x);
    expect(box.right).toBeLessThan(frame.x + frame.width);
    const meets = (other) =>
      other.left < box.right && box.left < other.right && other.top < box.bottom && box.top < other.bottom;
    expect(boxes.filter(meets)).toEqual([box]);
  }
});

test("in Chinese, so are gaps, errors and the reasons of files, with their names intact", main, async () => {
  const page = await open("/job?id=library/broken.sql", { locale: "zh-CN" });
  await text(page.locator(".gap p")).toMatch(/^应为表达式，实际是 "FROM"/);
  await page.goto("/impact?table=raw.lons");
  await text(page.getByRole("alert")).toContain('没有名为 "raw.lons" 的表；你要找的是不是 raw.loans');
  await button(page, "English").click();
  await text(page.getByRole("alert")).toContain('no table is named "raw.lons"');
});
