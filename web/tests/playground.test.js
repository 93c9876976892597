import { expect, test } from "vitest";
import { settled } from "./support/browser.js";
import { button, card, cards, count, link, litColumns, main, open, text, texts } from "./support/page.js";

const script =
  "-- 罚金\nINSERT INTO play.total\nSELECT sum(a.price) AS paid,\n  a.shop AS shop\nFROM play.sale a GROUP BY a.shop";
const editor = (page) => page.getByRole("textbox", { name: "SQL" });

async function retype(page, sql) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(sql);
}

test("the graph follows the text, a link carries it, and nothing is stored", main, async () => {
  const page = await open("/playground");
  await retype(page, script);
  await cards(page).toEqual(["play.sale", "play.total"]);
  await page.reload();
  await cards(page).toEqual(["play.sale", "play.total"]);
  expect(await (await page.request.get("/api/v1/search?q=play.total")).json()).toEqual({ results: [] });

  await retype(page, "SELECT id FROM play.other");
  await cards(page).toEqual(["play.other", "result:1"]);
  await retype(page, "-- nothing");
  await text(page.locator("main")).toContain("No lineage yet");
});

test("graph and editor highlight each other", main, async () => {
  const page = await open(`/playground#${new URLSearchParams({ sql: script })}`);
  await button(card(page, "play.total"), "paid").click();
  await text(editor(page).locator("mark")).toMatch(/^sum\(a\.price\)( AS paid)?$/);

  await editor(page)
    .locator(".cm-line")
    .nth(3)
    .click({ position: { x: 45, y: 10 } });
  await litColumns(page).toEqual(["play.sale.shop", "play.total.shop"]);
});

test("a dialect can be picked, and the store's schemas fill in a star", async () => {
  const page = await open(`/playground#${new URLSearchParams({ sql: "SELECT * FROM raw.readers" })}`);
  await page.getByLabel("Dialect").selectOption("Trino");
  await button(page, "Known schemas").click();
  await page.reload();
  await texts(card(page, "result:1").locator(".card-label")).toEqual(["id", "name", "branch"]);
  await texts(page.getByLabel("Dialect").locator("option:checked")).toEqual(["Trino"]);
});

test("an error is underlined in place, and the rest is still drawn", async () => {
  const page = await open("/playground");
  await retype(page, `${script};\nSELECT '😀' FROM play.x WHERE )`);
  await texts(page.locator(".cm-lintRange-error")).toEqual([")"]);
  await text(page.locator(".problems")).toContain("6:30");
  await cards(page).toEqual(["play.sale", "play.total"]);
});

test("every sample draws with no error, and Back returns to the last", async () => {
  const page = await open("/playground");
  const samples = {
    Spark: "dw.stock",
    Flink: "clicks",
    MaxCompute: "dw.logins",
    Trino: "blog.visits",
    Hive: "ods.orders",
  };
  for (const [name, table] of Object.entries(samples)) {
    await button(page, "Samples").click();
    await button(page, new RegExp(`^${name}`)).click();
    await cards(page).toContainEqual(expect.stringContaining(table));
    await settled(page);
    await texts(page.getByLabel("Dialect").locator("option:checked")).toEqual([name]);
    await count(page.locator(".cm-lintRange-error")).toBe(0);
  }
  await page.goBack();
  await cards(page).toContain("blog.visits");
});

test("a temporary table that is made anew is a card of its own", async () => {
  const sql = `CREATE TEMPORARY TABLE p.t AS SELECT x FROM p.a; INSERT INTO p.first (x) SELECT x FROM p.t; DROP TABLE p.t;
    CREATE TEMPORARY TABLE p.t AS SELECT x FROM p.b; INSERT INTO p.second (x) SELECT x FROM p.t;`;
  const page = await open(`/playground#${new URLSearchParams({ sql })}`);
  await button(card(page, "p.second"), "x").click();
  await litColumns(page).toEqual(["p.b.x", "p.second.x", "p.t #2.x"]);
});

test("a text too long for a link outlasts a reload, and no text is lost to a click on Playground", async () => {
  const page = await open("/playground");
  await retype(page, `${`-- ${"罚金".repeat(30)}\n`.repeat(1000)}${script}`);
  await text(page.locator(".script")).toContain("too long for a link");
  await button(page, "Indirect").click();
  await page.reload();
  await cards(page).toEqual(["play.sale", "play.total"]);

  await retype(page, "SELECT id FROM play.other");
  await cards(page).toEqual(["play.other", "result:1"]);
  await link(page, "Playground").click();
  await link(page, "Gaps").click();
  await link(page, "Playground").click();
  await cards(page).toEqual(["play.other", "result:1"]);
});
