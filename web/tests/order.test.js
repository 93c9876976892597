import { expect, test } from "vitest";
import { count, csv, link, main, open, retype, rows, sheet, text } from "./support/page.js";
import { ownServer } from "./support/own.js";

test("a table's reruns come in waves, which filter and export", main, async () => {
  const page = await open("/impact?table=raw.loans");
  await link(page, "Rerun").click();
  await text(page.locator(".finding")).toMatch(/^After raw\.loans changes, run \d jobs in \d waves/);
  const jobs = sheet(page, "Jobs to rerun");
  await rows(jobs).toEqual(expect.arrayContaining(["Wave 1", "loan.sql raw.loans core.loan", "Wave 2"]));
  await retype(page.getByRole("searchbox"), "fees.sql");
  await rows(jobs).not.toContain("Wave 1");
  expect(await csv(page)).toMatch(/library\/loan\.sql.*library\/fees\.sql/s);
  await page.getByLabel("Column", { exact: true }).selectOption("book_id");
  await text(page.locator(".finding")).toBe("No known job writes anything from raw.loans.book_id.");
});

test("jobs that feed each other are named as a cycle, and a task that does not wait as a race", async () => {
  const task = (from, to, after = "") =>
    `type=command\ndependencies=${after}\ncommand=hive -e "INSERT OVERWRITE TABLE d.${to} SELECT x FROM d.${from}"`;
  const url = await ownServer({
    "there.sql": "INSERT INTO r.b (x) SELECT x FROM r.a UNION ALL SELECT x FROM r.start",
    "back.sql": "INSERT INTO r.a (x) SELECT x FROM r.b",
    "night/pull.job": task("raw", "a"),
    "night/report.job": task("a", "b"),
    "night/end.job": "type=noop\ndependencies=pull,report,gone",
  });
  const page = await open("/order?table=r.start", { url });
  await rows(sheet(page, "Cycles")).toEqual(["Cycle 1", "there.sql r.a back.sql"]);
  await text(page.locator(".caveat")).toContain("in 1 cycle");

  await link(page, "Jobs").click();
  await link(page, "Races").click();
  await text(page.locator(".finding")).toBe("1 race among 3 tasks of 1 workflow.");
  await rows(sheet(page, "Races")).toContain("night/report.job:3 report d.a does not wait for night/pull.job:3 pull");
  await rows(sheet(page, "Tasks that no file defines")).toEqual(["night/end.job gone"]);
  expect(await csv(page)).toMatch(/^race,.*,d\.a,/m);
});

test("without a scheduler's files, races are not said to be absent", async () => {
  const page = await open("/races");
  await text(page.locator("main")).toContain("No workflows to check");
  await count(page.locator(".finding")).toBe(0);
});

test("unused tables, columns and jobs lead to their evidence", main, async () => {
  const page = await open("/");
  await link(page, "Unused").click();
  const tables = sheet(page, "Tables that nothing reads");
  await text(tables).toMatch(/Showing 20 of 2,0\d\d/);
  await retype(page.getByRole("searchbox"), "raw.");
  await rows(tables).toEqual(expect.arrayContaining(["raw.doubted May be in use", "raw.unused Unused"]));
  await text(sheet(page, "Tables with columns that nothing reads")).toMatch(/raw\.loans.*day/);
  await text(sheet(page, "Doubts")).toContain("broken.sql:2");
  expect(await csv(page)).toMatch(/fans\.fan_1999.*raw\.unused/s);
  await link(tables, "raw.unused").click();
  await text(sheet(page, "Verdict")).toContain("raw.unused is unused");

  await page.goto("/unused?filter=post.");
  await text(sheet(page, "Tables that only feed those, or themselves")).toContain("post.copies");
  await retype(page.getByRole("searchbox"), "logged.");
  await text(sheet(page, "Jobs that write nothing else")).toContain("logged.visits");
});
