import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ownFolder, ownServer } from "./support/own.js";
import { button, card, cards, count, downloaded, litColumns, open, panel, text, texts } from "./support/page.js";
import { binary, serve } from "./support/server.js";

async function exported(page, format) {
  await button(page, "Export").click();
  return String(await downloaded(page, button(page, new RegExp(`^${format}`))));
}

test("fields stand under their column, and each has a path of its own", async () => {
  const page = await open("/graph?table=post.copies");
  await texts(card(page, "post.copies").locator(".card-label")).toEqual(["id", "home", ".city", ".zip"]);
  await button(card(page, "post.copies"), "home.zip").click();
  await litColumns(page).toEqual(["post.copies.home", "post.copies.home.zip", "post.members.home", "post.zones.zone"]);

  await page.goto("/path?from=post.members&to=post.zones&of=post.copies&column=home.city");
  await litColumns(page).toEqual(["post.copies.home", "post.copies.home.city", "post.members.home", "post.zones.town"]);
});

test("routines are drawn with what calls them", async () => {
  const url = await ownServer({
    "fill.sql": "CREATE PROCEDURE dbo.fill AS INSERT INTO dbo.t (x) SELECT x FROM dbo.s\nGO",
    "all.sql": "CREATE PROCEDURE dbo.fill_all AS EXEC dbo.fill\nGO",
    "night.sql": "EXEC dbo.fill_all\nGO",
  });
  const page = await open("/graph?table=t&jobs=1", { url });
  await texts(page.locator(".card-job")).toEqual(["fill", "fill_all"]);
  await button(page, "Tables").click();
  await texts(page.locator(".card.tone-job")).toEqual(["night.sql", "fill_all", "fill"]);
  await count(page.locator(".wire.call")).toBe(2);
  await button(card(page, "etl/all.sql"), "etl/all.sql").click();
  await text(panel(page)).toContain("all.sql");
  expect(await exported(page, "SVG")).toMatch(/ƒ fill_all.*Calls a routine/s);
  expect(await exported(page, "CSV")).toMatch(/,call,.*dbo\.fill_all,etl\/night\.sql/);
});

/** Serves a git repository that has had these texts of one file, each on its day. */
async function withHistory(versions) {
  const folder = ownFolder({ "a.sql": "" });
  const git = (args, env) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
  git(["init", "-q"]);
  for (const [day, sql] of Object.entries(versions)) {
    writeFileSync(join(folder, "a.sql"), sql);
    git(["add", "."]);
    git(["commit", "-qm", day], { GIT_AUTHOR_DATE: `${day}T12:00:00Z`, GIT_COMMITTER_DATE: `${day}T12:00:00Z` });
  }
  const store = join(folder, "../history.db");
  execFileSync(binary, ["ingest", "--history", "--store", store, folder], { stdio: "ignore" });
  const { url, stop } = await serve(["--store", store]);
  onTestFinished(stop);
  return url;
}

test("the graph of an earlier day, and signs on what changed since", async () => {
  const url = await withHistory({
    "2024-01-10": "INSERT INTO d.t (x) SELECT x FROM d.old; INSERT INTO d.t (y) SELECT y FROM d.kept",
    "2024-03-10": "INSERT INTO d.t (x) SELECT x FROM d.fresh; INSERT INTO d.t (y, z) SELECT y, z FROM d.kept",
  });
  const page = await open("/graph?table=d.t", { url });
  await button(page, "Dates").click();
  await page.getByLabel("As of").fill("2024-02-01");
  await cards(page).toEqual(["d.kept", "d.old", "d.t"]);
  await text(page.locator(".diagram-notices")).toContain("The graph as of 2024-02-01");

  await page.getByLabel("As of").fill("");
  await page.getByLabel("Changes since").fill("2024-02-01");
  await cards(page).toEqual(["d.fresh", "d.kept", "d.old", "d.t"]);
  await page.reload();
  await text(page.locator(".diagram-notices")).toContain("1 edge added, 1 removed, 1 changed");
  const signs = (from) => texts(page.locator(`.wire[data-from="${from}"] > .wire-sign`));
  await signs("d.old").toEqual(["−"]);
  await signs("d.fresh").toEqual(["+"]);
  await signs("d.kept").toEqual(["+"]);
  await count(card(page, "d.old").locator(".card-top").getByRole("img", { name: "Removed" })).toBe(1);
  expect(await exported(page, "CSV")).toMatch(/d\.old,x,d\.t,x,identity,.*removed.*From 2024-02-01 to now/s);
  expect(await exported(page, "SVG")).toMatch(/From 2024-02-01 to now.*>−<.*>Removed</s);

  await button(page, "Dates").click();
  await cards(page).toEqual(["d.fresh", "d.kept", "d.t"]);

  await page.goto("/path?from=d.old&to=d.t&asOf=2024-02-01");
  await cards(page).toEqual(["d.old", "d.t"]);
});

test("a tag lights the columns that it reaches, and owners are told where they differ", async () => {
  const url = await ownServer({
    "riverhead.yaml": "tags:\n  pii: [ods.users.phone]\nmasks: [sha2]\n",
    CODEOWNERS: "crm.sql @crm\nads.sql @growth\n",
    "crm.sql": "CREATE TABLE dw.users AS SELECT id, phone, sha2(phone, 256) AS hashed FROM ods.users",
    "ads.sql": "CREATE TABLE ads.counts AS SELECT count(id) AS n FROM dw.users",
  });
  const page = await open("/graph?table=dw.users", { url });
  await texts(page.locator(".card-owner")).toEqual(["@crm", "@growth"]);

  await page.getByLabel("Tag").selectOption("pii");
  await page.reload();
  await cards(page, ".card.tagged").toEqual(["dw.users", "ods.users"]);
  await cards(page, ".card.dim").toEqual(["ads.counts"]);
  await texts(card(page, "dw.users").locator(".card-row.tagged")).toEqual(["phone"]);
  await count(button(card(page, "dw.users"), "hashed").getByRole("img", { name: "masked" })).toBe(1);
  expect(await exported(page, "SVG")).toMatch(/2 tables here hold the tag pii.*@crm.*# copy.*masked/s);
  expect(await exported(page, "CSV")).toMatch(/ods\.users,phone,dw\.users,hashed,.*tagged,.*@crm,masked/);
});
