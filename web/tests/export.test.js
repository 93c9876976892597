import { expect, test } from "vitest";
import { button, card, clickEdge, count, downloaded, main, open, panel, text } from "./support/page.js";
import { ownServer } from "./support/own.js";

test("the graph exports as PNG, SVG, CSV and JSON", main, async () => {
  const page = await open("/graph?table=core.loan&depth=1");
  const exported = async (format) => {
    await button(page, "Export").click();
    return downloaded(page, button(page, new RegExp(`^${format}`)));
  };
  const png = await exported("PNG");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(1000);
  expect(String(await exported("SVG"))).toMatch(/^<svg .*>fee_cents</s);
  expect(String(await exported("CSV"))).toContain("raw.loans,fee_cents,core.loan,fee,transformation,");
  expect(
    JSON.parse(await exported("JSON"))
      .tables.map((table) => table.name)
      .sort(),
  ).toEqual(["core.loan", "core.tmp_fees", "raw.loans", "raw.readers"]);
});

test("markup and formulas in names and SQL stay text", async () => {
  const page = await open("/graph?table=odd.copy");
  await clickEdge(page, "odd.<i>source", "odd.copy");
  await text(panel(page).locator(".sql")).toContain("'<i>x</i>'");
  await count(page.locator(".card i, .sql i, h2 i")).toBe(0);
  await button(page, "Export").click();
  expect(String(await downloaded(page, button(page, /^SVG/)))).toContain("&lt;i&gt;source");
  await button(page, "Export").click();
  expect(String(await downloaded(page, button(page, /^CSV/)))).toContain("odd.<i>source,'=1+1,odd.copy,'=1+1");
});

test("a long name is cut off neither on its card nor in the SVG", async () => {
  const page = await open("/graph?table=odd.long");
  const overflow = (row) => Math.max(row.scrollWidth - row.clientWidth, row.scrollHeight - row.clientHeight);
  expect(await card(page, "odd.long").locator(".card-row").evaluate(overflow)).toBe(0);

  await button(page, "Export").click();
  const svg = String(await downloaded(page, button(page, /^SVG/)));
  const margins = await page.evaluate((source) => {
    const drawing = document.body.appendChild(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
    return [...drawing.querySelectorAll("text")].map(
      (label) => label.parentNode.querySelector("rect").getBBox().width - label.getBBox().x - label.getBBox().width,
    );
  }, svg);
  expect(svg).toContain("the_end");
  expect(Math.min(...margins)).toBeGreaterThan(0);
});

test("the CSV holds the edges that are drawn, each with its own jobs", async () => {
  const url = await ownServer({
    "x.sql": "INSERT INTO d.t (x) SELECT x FROM d.s WHERE f > 0",
    "y.sql": "INSERT INTO d.t (y) SELECT y FROM d.s",
  });
  const page = await open("/graph?table=d.t", { url });
  await button(page, "Export").click();
  expect(
    String(await downloaded(page, button(page, /^CSV/)))
      .split("\r\n")
      .slice(1),
  ).toEqual(["d.s,x,d.t,x,identity,,etl/x.sql", "d.s,y,d.t,y,identity,,etl/y.sql", ""]);
});
