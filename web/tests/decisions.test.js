import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ownFolder, ownServer } from "./support/own.js";
import { button, count, csv, link, open, panel, rows, sheet, text, texts } from "./support/page.js";
import { binary, serve } from "./support/server.js";

const shop = {
  CODEOWNERS: "/dw/ @shop/warehouse\n/ads/ @shop/reports\n",
  "riverhead.yaml": 'tags: {pii: [ods.users.phone, "*.passport"]}\nmasks: [sha2]',
  "ddl.sql": "CREATE TABLE ods.users (id INT, phone STRING COMMENT 'Mobile number')",
  "dw/users.sql": "CREATE TABLE dw.users AS SELECT id, phone FROM ods.users",
  "ads/areas.sql":
    "CREATE TABLE ads.areas AS SELECT substr(phone, 1, 3) AS area, sha2(phone, 256) AS digest FROM dw.users",
  "check.sql": "SELECT count(phone) FROM ods.users",
};

test("impact says who to tell, each with their own uses, in its filter and its CSV too", async () => {
  const page = await open("/impact?table=ods.users&column=phone", { url: await ownServer(shop) });
  const owners = sheet(page, "Who to tell");
  await rows(owners).toEqual([
    "@shop/warehouse CODEOWNERS:1 dw/users.sql:1 dw.users",
    "@shop/reports CODEOWNERS:2 ads.areas",
    expect.stringMatching(/^No known owner .*check\.sql:1/),
  ]);
  await page.getByRole("searchbox").fill("@shop/reports");
  await rows(owners).toHaveLength(1);
  await rows(sheet(page, "Read by")).toEqual([]);
  await rows(sheet(page, "Further downstream")).toEqual([expect.stringMatching(/ads\.areas.*@shop\/reports/)]);
  expect(await csv(page)).toMatch(/^tell,.*etl\/dw\/users\.sql.*@shop\/warehouse$/m);

  await link(sheet(page, "Further downstream"), "areas.sql").click();
  await text(page.locator(".facts").first()).toContain("Owners@shop/reportsCODEOWNERS:2");
  await page.goto("/graph?table=dw.users&show=dw.users");
  await text(panel(page)).toMatch(
    /Owners@shop\/warehouse.*phonepii · CopyMobile number \(inherited from ods\.users\.phone\)/,
  );
});

test("a tag lists each column that it reaches, how, and by which way", async () => {
  const page = await open("/", { url: await ownServer(shop) });
  await link(page, "Tags").click();
  await text(page.locator("main")).toContain("count as masking: sha2");
  await link(page, "pii").click();
  const columns = sheet(page, "Columns");
  await rows(columns).toEqual([
    "ods.users.phone Tagged the rule ods.users.phone, at riverhead.yaml:1",
    "dw.users.phone Copy ods.users.phone →",
    "ads.areas.area Derived ods.users.phone → dw.users.phone →",
    "ads.areas.digest Masked sha2 ods.users.phone → dw.users.phone →",
  ]);
  await text(sheet(page, "Rules that match no known column")).toContain("*.passport");
  await button(page, "Derived 1").click();
  await rows(columns).toHaveLength(1);
  expect(await csv(page)).toContain("column,ads.areas,digest,masked,sha2,");
  await link(columns, "dw.users.phone →").click();
  await text(panel(page).locator("mark")).toContain("substr(phone, 1, 3)");
});

/** Serves a repository whose commits each give sales.sql a new text. */
async function withHistory(commits) {
  const cwd = ownFolder({ "ddl.sql": "CREATE TABLE ods.orders (id INT, amt INT, tax INT)" });
  const git = (env, ...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=Sales Team", "-c", "user.email=sales@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd, env: { ...process.env, ...env } },
    );
  git({}, "init", "-q");
  for (const [day, subject, select] of commits) {
    writeFileSync(join(cwd, "sales.sql"), `CREATE TABLE dw.sales AS SELECT ${select} FROM ods.orders`);
    git({}, "add", ".");
    git({ GIT_AUTHOR_DATE: `${day}T12:00:00Z`, GIT_COMMITTER_DATE: `${day}T12:00:00Z` }, "commit", "-qm", subject);
  }
  const store = ["--store", join(cwd, "../past.db")];
  execFileSync(binary, ["ingest", cwd, "--history", ...store], { cwd, stdio: "pipe" });
  const { url, stop } = await serve(store);
  onTestFinished(stop);
  return url;
}

test("history tells each change with its commit, and impact answers as of a date", async () => {
  const url = await withHistory([
    ["2024-01-10", "Add sales", "id, amt + tax AS paid"],
    ["2024-03-05", "Leave out tax", "id, amt AS paid"],
  ]);
  const page = await open("/impact?table=dw.sales", { url });
  await link(page, "History").click();
  await texts(page.locator(".moment h2")).toEqual(["Leave out tax", "Add sales"]);
  const latest = page.locator(".moment").first();
  await text(latest.locator("header")).toMatch(/Mar 5, 2024, 12:00.*UTC · Sales Team/);
  await rows(latest).toEqual(["changed column paid Before amt + tax After ods.orders.amt INT"]);
  expect(await csv(page)).toContain("Leave out tax,changed,column,paid,amt + tax,");
  await link(page.locator(".moment").last(), "id").click();
  await texts(page.locator(".moment h2")).toEqual(["Add sales"]);

  await page.goto("/impact?table=ods.orders&column=tax");
  await text(sheet(page, "Verdict")).toContain("ods.orders.tax is unused");
  await page.getByLabel("As of").fill("2024-02-01");
  await text(sheet(page, "Verdict")).toContain("ods.orders.tax was in use");
  await text(page.locator(".caveat")).toContain("as of Feb 1, 2024");
  expect(await csv(page)).toContain("verdict,ods.orders,tax,in_use");
  await page.getByLabel("As of").fill("2020-01-01");
  await text(page.getByRole("alert")).toContain("history");
  await count(sheet(page, "Verdict")).toBe(0);
});
