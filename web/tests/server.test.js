import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { button, cards, count, link, open, text, texts } from "./support/page.js";
import { ownFolder } from "./support/own.js";
import { serve } from "./support/server.js";

const loanJob = join(import.meta.dirname, "warehouse/loan.sql");
const tokens = {
  RIVERHEAD_READ_TOKEN: "a-token-for-reading-in-tests",
  RIVERHEAD_WRITE_TOKEN: "a-token-for-writing-in-tests",
};

async function ownServer(...args) {
  const server = await serve(...args);
  onTestFinished(server.stop);
  return server;
}

async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

test("an empty store explains itself, and takes dropped files", async () => {
  const page = await open("/", { url: (await ownServer()).url });
  await text(page.locator("main")).toContain("riverhead ingest");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["INSERT INTO b.kept SELECT id FROM a.dropped"], "job.sql"));
    return transfer;
  });
  await page.dispatchEvent(".drop-zone", "drop", { dataTransfer });
  await text(page.locator(".hero")).toContain("2 tables · 1 edge · 1 job");
});

test("a store that is not empty takes a folder, and tells what was in it", async () => {
  const page = await open("/", { url: (await ownServer([loanJob])).url });
  await link(page, "Add files").click();
  await page.getByLabel("Choose a folder").setInputFiles(join(import.meta.dirname, "warehouse"));
  await text(page.getByRole("region", { name: "Added" })).toMatch(/\d jobs.*In warehouse.*broken\.sql:2/);
  await page.goto("/graph?table=mart.yearly");
  await cards(page).toContain("mart.top_branches");
});

test("a session that ends leads back to the sign-in", async () => {
  const page = await open("/", { url: (await ownServer([loanJob], tokens)).url });
  await signIn(page, tokens.RIVERHEAD_READ_TOKEN);
  await text(page.locator(".hero")).toContain("3 tables");
  await page.context().clearCookies();
  await link(page, "Jobs").click();
  await signIn(page, tokens.RIVERHEAD_READ_TOKEN);
  await text(page.locator("tbody")).toContain("loan.sql");
});

test("a link waits behind the sign-in", async () => {
  const page = await open("/graph?table=core.loan", { url: (await ownServer([loanJob], tokens)).url });
  await signIn(page, "not-the-token");
  await text(page.getByRole("alert")).toContain("not right");
  await signIn(page, tokens.RIVERHEAD_READ_TOKEN);
  await cards(page).toContain("raw.loans");
  await button(page, "Sign out").click();
  await count(page.getByLabel("Token")).toBe(1);
});

test("uploading takes the write token", async () => {
  const page = await open("/", { url: (await ownServer([], tokens)).url });
  await signIn(page, tokens.RIVERHEAD_READ_TOKEN);
  await link(page, "Sign in").click();
  await signIn(page, tokens.RIVERHEAD_WRITE_TOKEN);
  await page.getByLabel("Choose files").setInputFiles(loanJob);
  await text(page.locator(".hero")).toContain("3 tables");
});

test("a server that cannot be reached says so, and the page recovers", async () => {
  const page = await open("/");
  await page.context().setOffline(true);
  await link(page, "Functions").click();
  await text(page.getByRole("alert")).toContain("Check that Riverhead is running");
  await page.context().setOffline(false);
  await button(page, "Try again").click();
  await count(link(page, "to_euros")).toBe(1);
});

test("an answer from the cache says that it is old, once asking again has failed", async () => {
  const page = await open("/gaps", { url: (await ownServer([loanJob])).url });
  await link(page, "Overview").click();
  await link(page, "Add files").click();
  await page.getByLabel("Choose files").setInputFiles(join(import.meta.dirname, "warehouse/broken.sql"));
  await count(page.getByRole("region", { name: "Added" })).toBe(1);
  await page.context().setOffline(true);
  await link(page, "Gaps").click();
  await text(page.getByRole("alert")).toContain("may be out of date");
  await page.context().setOffline(false);
  await button(page, "Try again").click();
  await text(page.locator("main")).toContain("broken.sql:2");
  await count(page.getByRole("alert")).toBe(0);
});

test("an upload that fails after the user has moved on, and a failed sign-out, are told", async () => {
  const page = await open("/upload", { url: (await ownServer([loanJob], tokens)).url });
  await signIn(page, tokens.RIVERHEAD_WRITE_TOKEN);
  const held = new Promise((hold) => page.route("**/api/v1/ingest*", hold));
  await page.getByLabel("Choose files").setInputFiles(loanJob);
  await link(page, "Jobs").click();
  await (await held).abort();
  await text(page.getByRole("alert")).toContain("The upload failed");
  await button(page, "Close").click();

  await page.context().setOffline(true);
  await button(page, "Sign out").click();
  await text(page.getByRole("alert")).toContain("You are still signed in");
});

test("an ended session gives the sign-in form on Add files too", async () => {
  const page = await open("/upload", { url: (await ownServer([loanJob], tokens)).url });
  await signIn(page, tokens.RIVERHEAD_WRITE_TOKEN);
  await count(page.getByLabel("Choose files")).toBe(1);
  await page.context().clearCookies();
  await page.getByLabel("Choose files").setInputFiles(loanJob);
  await count(page.getByLabel("Token")).toBe(1);
});

test("every view warns of an ingest that has not finished", async () => {
  const page = await open("/");
  await page.route("**/api/v1/functions", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), "riverhead-incomplete": "%E6%95%B0%E4%BB%93" } });
  });
  await link(page, "Functions").click();
  await text(page.getByRole("alert")).toContain("The last ingest of 数仓 has not finished");
  await link(page, "Jobs").click();
  await count(page.getByRole("alert")).toBe(0);
});

test("an uploaded folder is read as an ingest reads it, a changed file replaces its own, and it can be removed", async () => {
  const folder = ownFolder({
    "riverhead.yaml": "database: shop",
    ".gitignore": "old.sql",
    "old.sql": "INSERT INTO t (x) SELECT x FROM ignored",
    "dw/t.sql": "INSERT INTO t (x) SELECT x FROM before",
  });
  const page = await open("/upload", { url: (await ownServer([loanJob])).url });
  const sources = async () =>
    (await (await page.request.get("/api/v1/upstream?table=t")).json()).tables?.map(({ name }) => name);
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await text(page.getByRole("region", { name: "Added" })).toContain("In etl: 1 job added or replaced");
  expect(await sources()).toEqual(["shop.t", "shop.before"]);

  await page.getByLabel("Encoding").selectOption("gbk");
  const gbk = Buffer.from("INSERT INTO shop.t (x) SELECT x FROM shop.\xb6\xa9\xb5\xa5", "latin1");
  await page.getByLabel("Choose files").setInputFiles({ name: "t.sql", mimeType: "text/plain", buffer: gbk });
  await texts(page.getByLabel("t.sql").locator("option")).toEqual(["replaces etl/dw/t.sql", "is new"]);
  await button(page, "Upload").click();
  await expect.poll(sources).toEqual(["shop.t", "shop.订单"]);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Remove").click();
  await expect.poll(sources).toBeUndefined();
  await count(page.getByRole("region", { name: "Uploaded" })).toBe(0);
});
