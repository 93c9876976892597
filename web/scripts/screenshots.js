// Takes each view in both themes and languages and on a phone, and names the labels that are cut off.
//   npm run screenshots -- URL FOLDER TABLE COLUMN [PATTERN...]
// With patterns, it takes only the pictures whose names match one, such as impact-dark or phone$.
import { launch, settled, viewport } from "../tests/support/browser.js";

const [url, folder, table, column, ...only] = process.argv.slice(2);
const get = async (path, query) => (await fetch(`${url}/api/v1/${path}?${new URLSearchParams(query)}`)).json();
const view = (path, ...pairs) => `/${path}?${new URLSearchParams(pairs)}`;

const { edges, tables } = await get("upstream", { table, column, jobs: true });
const { from, columns, jobs } = edges.find((edge) => edge.to === table && edge.from !== table);
const { flows } = await get("overview");
const flow = flows.toSorted((a, b) => b.edges - a.edges)[0];
const [tag] = (await get("tags")).tags;
const [routine] = (await get("jobs", { routines: true, limit: 1 })).jobs;
const graph = (...pairs) => view("graph", ["table", table], ...pairs);
const views = {
  home: "/",
  search: "/",
  flow: view("flow", ["from", flow.from], ["to", flow.to]),
  graph: graph(),
  column: graph(["column", column]),
  formulas: graph(["column", column], ["only", 1]),
  tables: graph(["detail", "tables"], ["depth", 0]),
  jobs: graph(["detail", "tables"], ["jobs", 1]),
  table: graph(["show", table], ["jobs", 1], ["indirect", 1]),
  evidence: graph(["column", column], ...[from, table, columns[0].from, column].map((end) => ["edge", end])),
  impact: view("impact", ["table", tables.at(-1).name]),
  verdict: view("impact", ["table", from], ["column", columns[0].from]),
  path: view("path", ["from", tables.at(-1).name], ["to", table]),
  job: view("job", ["id", jobs[0]]),
  order: view("order", ["table", tables.at(-1).name]),
  history: view("history", ["table", table]),
  inside: view("inside", ["id", jobs[0]]),
  database: view("database", ["name", flow.to]),
  joblist: "/jobs",
  routines: "/routines",
  routine: routine && view("job", ["id", routine.id]),
  races: "/races",
  tags: "/tags",
  tagged: tag && view("tagged", ["tag", tag.name]),
  unused: "/unused",
  files: "/files",
  functions: "/functions",
  gaps: "/gaps",
  upload: "/upload",
  playground: "/playground",
};

const browser = await launch();
const phone = { width: 390, height: 844 };
for (const [colorScheme, locale, size = viewport] of [
  ["light", "en"],
  ["dark", "zh-CN"],
  ["dark", "en"],
  ["light", "zh-CN"],
  ["light", "en", phone],
  ["dark", "zh-CN", phone],
]) {
  const page = await browser.newPage({ baseURL: url, viewport: size, colorScheme, locale });
  for (const [name, path] of Object.entries(views)) {
    const file = `${name}-${colorScheme}-${locale}${size === phone ? "-phone" : ""}`;
    if (!path || (only.length > 0 && !only.some((pattern) => file.match(pattern)))) continue;
    await page.goto(path);
    await settled(page);
    if (name === "search") {
      await page.getByRole("combobox").fill(column);
      await page.getByRole("option").first().waitFor();
    }
    await page.screenshot({ path: `${folder}/${file}.png` });
    const cut = await page
      .locator(".card-label, .card-head, .card-row, .button, main")
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent),
      );
    if (cut.length > 0) console.log(`${file}: cut off:`, cut);
  }
}
await browser.close();
