import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { button, count, link, open, sheet, text, texts } from "./support/page.js";
import { ownFolder, ownServer } from "./support/own.js";
import { serve } from "./support/server.js";

const copy = (from, to = "d.t") => `INSERT INTO ${to} (x) SELECT x FROM ${from}`;
const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content, "latin1") });
const edgesAt = async (url) =>
  (await (await fetch(`${url}/api/v1/export?format=csv`)).text()).trim().split(/\r?\n/).slice(1);

async function emptyServer(...args) {
  const { url, stop } = await serve(args);
  onTestFinished(stop);
  return url;
}

test("an empty store explains itself, takes dropped files, and tells what they added", async () => {
  const page = await open("/", { url: await emptyServer() });
  await text(page.locator("main")).toContain("riverhead ingest");
  await page.locator(".drop-zone").evaluate((zone, sql) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([sql], "job.sql"));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, copy("a.dropped"));
  await text(page.locator(".hero")).toContain("2 tables · 1 edge · 1 job");
  await text(sheet(page, "Added")).toContain("1 job added, 0 replaced");
});

test("the example's folder gives the edges that an ingest of it gives", async () => {
  const example = join(import.meta.dirname, "../../examples/warehouse");
  const [url, ingested] = await Promise.all([emptyServer(), emptyServer(example)]);
  const page = await open("/upload", { url });
  await page.getByLabel("Choose a folder").setInputFiles(example);
  await text(sheet(page, "Added")).toContain("In warehouse");
  const edges = await edgesAt(url);
  expect(edges.length).toBeGreaterThan(50);
  expect(edges).toEqual(await edgesAt(ingested));
});

test("a folder is read with its settings, replaces its earlier copy whole, and can be removed", async () => {
  const folder = ownFolder({
    "riverhead.yaml": "database: shop",
    ".gitignore": "old.sql",
    "old.sql": copy("ignored", "t"),
    "dw/t.sql": copy("before", "t"),
    "dw/u.sql": copy("t", "u"),
    "dw/v.sql": copy("t", "v"),
  });
  const url = await emptyServer();
  const page = await open("/upload", { url });
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await text(sheet(page, "Added")).toMatch(/In etl: 3 jobs added, 0 replaced.*skipped:.*old\.sql/);

  await page.getByLabel("Choose files").setInputFiles(file("t.sql", copy("after", "t")));
  await button(page, "Upload").click();
  await text(page.getByRole("alert")).toContain("dw/t.sql is read together with riverhead.yaml");

  writeFileSync(join(folder, "dw/t.sql"), copy("after", "t"));
  writeFileSync(join(folder, "dw/u.sql"), "");
  rmSync(join(folder, "dw/v.sql"));
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await texts(page.getByLabel("etl").locator("option")).toEqual(["replaces etl", "is new, as etl-2"]);
  await button(page, "Upload").click();
  await text(sheet(page, "Added")).toContain("0 jobs added, 1 replaced, 0 unchanged, 2 removed");
  expect(await edgesAt(url)).toEqual(["shop.after,shop.t,1"]);

  await link(page, "Overview").click();
  await link(page, "Add files").click();
  await count(sheet(page, "Added")).toBe(1);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Remove").click();
  await count(page.getByRole("region")).toBe(0);
  expect(await edgesAt(url)).toEqual([]);
});

test("one changed file of a folder replaces its own, in the encoding that was chosen", async () => {
  const url = await emptyServer();
  const page = await open("/upload", { url });
  await page.getByLabel("Choose a folder").setInputFiles(ownFolder({ "dw/t.sql": copy("d.before") }));
  await count(sheet(page, "Added")).toBe(1);
  await page.getByLabel("Encoding").selectOption("gbk");
  await page.getByLabel("Choose files").setInputFiles(file("t.sql", copy("d.\xb6\xa9\xb5\xa5")));
  await texts(page.getByLabel("t.sql").locator("option")).toEqual([
    "replaces etl/dw/t.sql",
    "is new, as uploads/t.sql",
  ]);
  await button(page, "Upload").click();
  await expect.poll(() => edgesAt(url)).toEqual(["d.订单,d.t,1"]);
});

test("files and folders of one name do not overwrite each other", async () => {
  const url = await ownServer({ "a.sql": copy("d.a") });
  const page = await open("/upload", { url });
  await page.getByLabel("Choose files").setInputFiles([file("load.sql", copy("d.b")), file("load.sql", copy("d.c"))]);
  await button(page, "Upload").click();
  await text(sheet(page, "Added")).toContain("2 jobs added");
  await page.getByLabel("Choose files").setInputFiles(file("load.sql", copy("d.d")));
  await page.getByLabel("load.sql").selectOption("is new, as uploads/load-3.sql");
  await button(page, "Upload").click();
  await text(sheet(page, "Added")).toContain("1 job added");
  await page.getByLabel("Choose a folder").setInputFiles(ownFolder({ "a.sql": copy("d.e") }));
  await texts(page.getByLabel("etl").locator("option")).toEqual(["is new, as etl-2"]);
  await button(page, "Upload").click();
  await expect.poll(() => edgesAt(url)).toEqual([..."abcde"].map((name) => `d.${name},d.t,1`));
});
