import { rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, test } from "vitest";
import { button, cards, count, link, open, text } from "./support/page.js";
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
  const page = await open("/jobs");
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

  await page.context().setOffline(true);
  await button(page, "Sign out").click();
  await text(page.getByRole("alert")).toMatch(/You are still signed in.*The upload failed/);
  await button(page, "Close").first().click();
  await count(page.getByRole("alert")).toBe(1);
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
  const page = await open("/jobs");
  await page.route("**/api/v1/functions", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), "riverhead-incomplete": "%E6%95%B0%E4%BB%93" } });
  });
  await link(page, "Functions").click();
  await text(page.getByRole("alert")).toContain("The last ingest of 数仓 has not finished");
  await link(page, "Files").click();
  await count(page.getByRole("alert")).toBe(0);
});

test("an impact list says that it is old once the store has been taken away", async () => {
  const { url, folder } = await ownServer([loanJob]);
  const page = await open("/impact?table=raw.loans", { url });
  await link(page, "Gaps").click();
  await text(page.locator("main")).toMatch(/1 gap/);
  rmSync(join(folder, "riverhead.db"));
  await page.goBack();
  await text(page.getByRole("alert")).toContain("may be out of date");
  await link(page, "Gaps").click();
  await text(page.getByRole("alert")).toContain("may be out of date");
});
