import { expect, test } from "vitest";
import { ownServer } from "./support/own.js";
import { button, card, cards, count, downloaded, litColumns, open, text, texts } from "./support/page.js";

const sql = `CREATE TEMPORARY TABLE net AS SELECT shop, amt * 0.81 AS amt FROM d.o;
WITH big AS (SELECT shop, amt FROM net WHERE amt > 9)
INSERT INTO d.t (total, n)
SELECT total, n FROM (SELECT sum(amt) AS total, count(*) AS n FROM big GROUP BY shop) s;
INSERT INTO d.u (shop) SELECT shop FROM d.o`;
const playground = (query = "") => open(`/playground${query}#${new URLSearchParams({ sql })}`);

test("CTEs, subqueries and temporary tables are cards with their formulas, and fold away", async () => {
  const page = await playground();
  await cards(page, ".card.tone-part").toEqual(["big", "default.net", "s"]);
  await text(card(page, "big").locator(".card-kind")).toBe("CTE · line 2");
  await texts(card(page, "s").locator(".card-row")).toEqual(["total", "= sum(amt)", "n", "= count(*)"]);

  await button(card(page, "d.t"), "total").click();
  await litColumns(page).toEqual(["big.amt", "d.o.amt", "d.t.total", "default.net.amt", "s.total"]);
  await texts(page.locator(".editor mark")).toEqual(["amt * 0.81", "amt", "total", "sum(amt)"]);

  await button(page, "Inside").click();
  await cards(page).toEqual(["d.o", "d.t", "d.u"]);
  await litColumns(page).toEqual(["d.o.amt", "d.t.total"]);
});

test("a part closes and opens, and the link keeps that and the followed column", async () => {
  const page = await playground();
  await button(card(page, "s"), "2 columns").click();
  await count(card(page, "s").locator(".card-row")).toBe(0);
  await button(card(page, "d.o"), "amt").click();
  await page.reload();
  await texts(card(page, "s").locator(".card-row")).toEqual(["total", "= sum(amt)"]);

  await button(page, "Export").click();
  const csv = String(await downloaded(page, button(page, /^CSV/)));
  expect(csv).toMatch(/source_part.*\r\n(.*\r\n)*big,amt,s,total,aggregation,sum\(amt\),,cte,subquery,yes/);
});

test("a stored job opens beside its statements, whole or a step at a time", async () => {
  const page = await open("/inside?id=etl/a.sql", { url: await ownServer({ "a.sql": sql }) });
  await cards(page).toEqual(["big", "d.o", "d.t", "d.u", "net", "s"]);
  await count(page.locator(".sql")).toBe(3);
  await count(page.locator(".notice")).toBe(0);

  await button(card(page, "net"), "= amt * 0.81").click();
  await text(page.locator(".sql mark")).toBe("amt * 0.81");
  await count(page.locator(".sql")).toBe(1);

  await page.getByLabel("Step").selectOption("d.u :5");
  await cards(page).toEqual(["d.o", "d.u"]);
});

test("a step that cannot be retraced says so, and keeps its stored edges", async () => {
  const url = await ownServer({
    "a.sql": `CREATE TEMPORARY TABLE w (a INT, b INT); INSERT INTO w SELECT y AS b, x AS a FROM d.o;
      INSERT INTO d.t (v) SELECT a FROM w`,
  });
  const page = await open("/inside?id=etl/a.sql&of=d.t&column=v", { url });
  await text(page.locator(".diagram-notices")).toContain("The way to d.t could not be retraced");
  await litColumns(page).toEqual(["d.o.y", "d.t.v"]);
});

test("a job's gaps are told over its drawing", async () => {
  const url = await ownServer({
    "a.sql": "INSERT INTO d.t (v) SELECT v FROM (SELECT v FROM d.a JOIN d.b ON a.k = b.k) s",
  });
  const page = await open("/inside?id=etl/a.sql", { url });
  await text(page.locator(".diagram-notices")).toContain("This job has 1 gap, so some edges may be missing");
});
