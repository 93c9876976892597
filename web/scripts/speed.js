// Times the page on a made-up warehouse, and prints the median and the worst of several runs. It takes a minute.
//   npm run speed              with bin/riverhead, or $BINARY
//   npm run speed -- URL TABLE HUB
// On a server of your own, TABLE has at least 300 tables upstream, and HUB thousands of direct consumers.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch, settled, viewport } from "../tests/support/browser.js";
import { serve } from "../tests/support/server.js";

const runs = Number(process.env.RUNS ?? 5);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Layers that narrow to one table. Each table has 24 columns, from three tables of the two layers before it. */
function warehouse() {
  const layers = Object.entries({ ods: 200, dwd: 140, dwm: 80, dws: 30, dwt: 9, ads: 3, report: 1 });
  const names = layers.map(([layer, count]) => times(count, (i) => `${layer}.${layer}_subject_${i}`));
  const fill = (layer, i) => {
    const sources = times(3, (k) => {
      const pool = names[Math.max(0, layer - (k === 2 && i % 3 === 1 ? 2 : 1))];
      return pool[(i * 3 + k * (1 + (i % 4))) % pool.length];
    });
    const items = times(
      24,
      (c) => `${c % 4 ? `s${c % 3}.column_${c}` : `s0.column_${c} + s1.column_${c}`} AS column_${c}`,
    );
    return `AS SELECT ${items} FROM ${sources[0]} s0 ${[1, 2].map((k) => `JOIN ${sources[k]} s${k} ON s${k}.column_0 = s0.column_0`).join(" ")}`;
  };
  const declared = `(${times(24, (c) => `column_${c} BIGINT`)})`;
  return [
    ...names.flatMap((own, layer) =>
      own.map((name, i) => `CREATE TABLE ${name} ${layer ? fill(layer, i) : declared};`),
    ),
    ...times(3000, (i) => `CREATE TABLE fans.fan_${i} AS SELECT id FROM ods.hub;`),
  ].join("\n");
}

async function serveWarehouse() {
  const folder = mkdtempSync(join(tmpdir(), "riverhead-speed-"));
  writeFileSync(join(folder, "warehouse.sql"), warehouse());
  const { url, stop } = await serve([folder]);
  return [url, "report.report_subject_0", "ods.hub", () => stop().then(() => rmSync(folder, { recursive: true }))];
}

const [url, table, hub, stop] = process.argv.length > 2 ? process.argv.slice(2, 5) : await serveWarehouse();
const browser = await launch();

/** A tab with nothing cached. */
async function openTab() {
  const page = await browser.newPage({ baseURL: url, viewport });
  await page.addInitScript(() => {
    // Resolves with the time of the first frame that is painted once the test holds.
    window.painted = (test) =>
      new Promise((done) => {
        const check = () => (test() ? setTimeout(() => done(performance.now())) : requestAnimationFrame(check));
        requestAnimationFrame(check);
      });
    window.drawn = window.painted(() => document.querySelector('.diagram[aria-busy="false"] .card'));
  });
  return page;
}

function median(values) {
  return Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);
}

function report(name, values, more = "") {
  console.log(
    `${name.padEnd(44)} ${`${median(values)}`.padStart(5)} ms   worst ${`${Math.round(Math.max(...values))}`.padEnd(5)} ${more}`,
  );
}

/** Opens a graph as from a colleague's link. Its size counts all that comes over the wire, the API's answers too. */
async function graph(name, query) {
  const [waits, work, sizes] = [[], [], []];
  for (let run = 0; run < runs; run++) {
    const page = await openTab();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.goto(`/graph?${new URLSearchParams(query)}`, { waitUntil: "commit" });
    waits.push(await page.evaluate(() => window.drawn));
    work.push(
      (await devtools.send("Performance.getMetrics")).metrics.find((each) => each.name === "TaskDuration").value * 1000,
    );
    sizes.push(
      await page.evaluate(async () => {
        await document.fonts.ready;
        return performance.getEntries().reduce((total, entry) => total + (entry.transferSize ?? 0), 0) / 1000;
      }),
    );
    await page.close();
  }
  report(name, waits, `main thread ${median(work)} ms, ${median(sizes)} KB`);
}

async function search() {
  const page = await openTab();
  await page.goto("/");
  await settled(page);
  const waits = [];
  for (let length = 1; length <= table.length; length++) {
    await page.evaluate(
      (wanted) => {
        const shown = () => document.querySelector(".search-results")?.dataset.for === wanted;
        window.answered = new Promise((done) => {
          addEventListener("keydown", async (event) => done((await window.painted(shown)) - event.timeStamp), {
            once: true,
          });
        });
      },
      table.slice(0, length),
    );
    await page.keyboard.press(table[length - 1]);
    waits.push(await page.evaluate(() => window.answered));
  }
  report("Keystroke to search results", waits);
  await page.close();
}

try {
  for (const tables of [50, 300]) {
    const upstream = { table, direction: "upstream", depth: 0, limit: tables - 1 };
    await graph(`${tables} tables, as the link opens`, upstream);
    await graph(`${tables} tables, not grouped`, { ...upstream, group: "none" });
  }
  await graph("300 tables with columns, not grouped", {
    table,
    direction: "upstream",
    depth: 0,
    limit: 299,
    group: "none",
    detail: "columns",
  });
  await graph("A table with 3,000 consumers", { table: hub });
  await search();
} finally {
  await browser.close();
  await stop?.();
}
