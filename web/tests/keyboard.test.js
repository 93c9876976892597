import { expect, test } from "vitest";
import { button, card, count, litColumns, open, panel, text } from "./support/page.js";

const focused = (page) =>
  expect.poll(() =>
    page.evaluate(() => [document.activeElement.closest(".card")?.ariaLabel, document.activeElement.ariaLabel]),
  );

test("arrows move through a card and along its edges, and Enter follows a column", async () => {
  const page = await open("/graph?table=core.loan");
  await button(card(page, "core.loan"), "core.loan").focus();
  for (const column of ["id", "branch", "fee"]) {
    await page.keyboard.press("ArrowDown");
    await focused(page).toEqual(["core.loan", column]);
  }
  await page.keyboard.press("ArrowLeft");
  await focused(page).toEqual(["raw.loans", "fee_cents"]);
  await page.keyboard.press("Enter");
  await litColumns(page).toContain("mart.yearly.fees");
  await page.keyboard.press("ArrowRight");
  await focused(page).toEqual(["core.loan", "fee"]);
});

test("arrows reach cards of a large graph that are out of view", async () => {
  const page = await open("/graph?table=big.hub&limit=100&group=none");
  await button(card(page, "big.hub"), "big.hub").press("ArrowRight");
  const seen = new Set();
  for (let step = 0; step < 14; step++) {
    const name = () => page.evaluate(() => document.activeElement.ariaLabel);
    await expect.poll(async () => (await name())?.startsWith("fans.") && !seen.has(await name())).toBe(true);
    seen.add(await name());
    await page.keyboard.press("ArrowDown");
  }
});

test("the focus goes into a panel, and back to its card", async () => {
  const page = await open("/graph?table=core.loan");
  await button(card(page, "raw.loans"), "raw.loans").focus();
  await page.keyboard.press("Enter");
  await focused(page).toEqual([undefined, "Details"]);
  await button(panel(page), /^core\.loan/).press("Enter");
  await text(panel(page)).toContain("Evidence");
  await focused(page).toEqual([undefined, "Details"]);

  const { width } = await panel(page).boundingBox();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await panel(page).boundingBox()).width).toBeGreaterThan(width);

  await page.keyboard.press("Escape");
  await count(panel(page)).toBe(0);
  await focused(page).toEqual(["raw.loans", "raw.loans"]);
});
