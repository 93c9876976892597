import { expect, test } from "vitest";
import { button, cards, count, open, text } from "./support/page.js";
import { ownServer } from "./support/own.js";

test("the path between two tables, either way round or not at all", async () => {
  const page = await open("/path?from=raw.loans");
  await page.getByRole("combobox", { name: "To table" }).fill("mart.branch_fees");
  await page.keyboard.press("Enter");
  await cards(page).toEqual(["core.loan", "core.tmp_fees", "mart.branch_fees", "raw.loans"]);
  await text(page.getByRole("status")).toContain("3 steps");

  await button(page, "Swap").click();
  await text(page.getByRole("status")).toContain("the other way");

  await page.goto("/path?from=raw.loans&to=ring.stock");
  await text(page.locator("main")).toContain("No path joins these tables");
});

test("a path on a cycle says so and draws only its own edge, and short names keep its direction", async () => {
  const page = await open("/path?from=ring.orders&to=ring.stock&detail=tables");
  await text(page.locator(".diagram-notices")).toContain("lie on a cycle");
  await count(page.locator(".wire")).toBe(1);
  await count(page.locator(".wire.returning")).toBe(0);

  await page.goto("/path?from=tmp_fees&to=loans&of=core.tmp_fees&column=fee");
  await text(page.locator(".diagram-notices")).toContain("the other way");
  await page.getByRole("combobox", { name: "From table" }).fill("raw.loans");
  await page.keyboard.press("Enter");
  await count(page.locator(".card.dim")).toBe(0);
  await expect.poll(() => page.url()).not.toContain("column");
});

test("a path that touches a cycle runs from left to right, with only its own jobs", async () => {
  const copy = (from, to) => `INSERT INTO d.${to} (x) SELECT x FROM d.${from}`;
  const url = await ownServer({
    "1.sql": copy("z", "m"),
    "2.sql": copy("m", "a"),
    "3.sql": copy("a", "k"),
    "back.sql": copy("a", "m"),
  });
  const page = await open("/path?from=d.z&to=d.k&jobs=1", { url });
  const leftToRight = (all) =>
    all.toSorted((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x).map((each) => each.ariaLabel);
  await expect
    .poll(() => page.locator(".card:not(.tone-job)").evaluateAll(leftToRight))
    .toEqual(["d.z", "d.m", "d.a", "d.k"]);
  await text(page.locator(".diagram")).not.toContain("back.sql");
  await text(page.locator(".diagram")).toContain("2.sql");
  await text(page.locator(".diagram-notices")).toContain("cycle");
});
