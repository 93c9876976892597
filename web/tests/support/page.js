import { mkdtemp, readdir, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { launch, settled, viewport } from "./browser.js";

let browser, downloads;
beforeAll(async () => {
  downloads = await mkdtemp(join(tmpdir(), "riverhead-downloads-"));
  browser = await launch(inject("browser"), downloads);
});
afterAll(async () => {
  await browser?.close();
  await rm(downloads, { recursive: true });
});

/** Opens a view. The test fails if the page throws, breaks its content security policy or asks another host. */
export async function open(path, { url = inject("url"), ...options } = {}) {
  const page = await browser.newPage({ baseURL: url, viewport, locale: "en-US", colorScheme: "light", ...options });
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(path);
  await settled(page);
  return page;
}

/** Marks a test that also runs in Firefox and on Neo4j. */
export const main = { tags: ["main"] };

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const link = (within, name) => within.getByRole("link", { name, exact: typeof name === "string" });
export const card = (page, name) => page.locator(".diagram").getByRole("group", { name, exact: true });
export const sheet = (page, name) => page.getByRole("region", { name, exact: true });
export const panel = (page) => page.getByRole("complementary");

/** Assertions that wait for the page to get there. */
export const texts = (locator) => expect.poll(() => locator.allTextContents());
export const text = (locator) => expect.poll(async () => (await locator.allTextContents()).join(""));
export const count = (locator) => expect.poll(() => locator.count());
export const rows = (within) =>
  expect.poll(async () =>
    (await within.locator("tbody tr").allInnerTexts()).map((row) => row.trim().replace(/\s+/g, " ")),
  );
export const cards = (page, selector = ".card") =>
  expect.poll(() => page.locator(selector).evaluateAll((all) => all.map((each) => each.ariaLabel).sort()));
export const litColumns = (page) =>
  expect.poll(() =>
    page
      .locator(".card-row.lit")
      .evaluateAll((rows) => rows.map((row) => `${row.closest(".card").ariaLabel}.${row.ariaLabel}`).sort()),
  );

/** Types key by key. In Firefox, Playwright's `fill` sets a value in a way that React does not notice. */
export async function retype(box, typed) {
  await box.clear();
  await box.pressSequentially(typed);
}

/** Clicks a curve with the mouse, at a point where no other lies over it. */
export async function clickEdge(page, from, to) {
  const target = page.locator(`.wires [data-from="${from}"][data-to="${to}"] > .wire-target`);
  await target.waitFor({ state: "attached" });
  await settled(page);
  const { x, y } = await target.evaluate((path) => {
    for (let along = 14; along < path.getTotalLength(); along += 3) {
      const point = path.getPointAtLength(along).matrixTransform(path.getScreenCTM());
      if ([-2, 0, 2].every((dy) => document.elementFromPoint(point.x, point.y + dy)?.parentNode === path.parentNode)) {
        return { x: point.x, y: point.y };
      }
    }
    throw new Error("the edge cannot be clicked anywhere");
  });
  await page.mouse.click(x, y);
}

/** Playwright passes over Firefox's downloads of a blob, so they are taken from the folder. */
async function savedByFirefox(trigger) {
  await trigger.click();
  let file;
  async function isSaved() {
    const names = await readdir(downloads);
    file = names.length === 1 && !names[0].endsWith(".part") && join(downloads, names[0]);
    return file && (await stat(file)).size > 0;
  }
  await expect.poll(isSaved).toBe(true);
  return readFile(file).finally(() => rm(file));
}

export async function downloaded(page, trigger) {
  if (inject("browser") === "firefox") return savedByFirefox(trigger);
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFile(await download.path());
}

/** The text of the view's CSV. */
export const csv = async (page) => String(await downloaded(page, button(page, "CSV")));
