import axe from "axe-core";
import { expect, test } from "vitest";
import { settled } from "./support/browser.js";
import { open } from "./support/page.js";

const drawings = [
  "/inside?id=library/loan.sql",
  "/graph?table=core.loan&show=raw.loans",
  "/graph?table=core.loan&column=fee&edge=raw.loans&edge=core.loan",
  "/path?from=raw.loans&to=mart.yearly",
  "/playground",
];
const others = [
  "/",
  "/upload",
  "/flow?from=raw&to=core",
  "/database?name=mart",
  "/jobs",
  "/job?id=library/loan.sql",
  "/routines",
  "/functions",
  "/files",
  "/races",
  "/unused?filter=r",
  "/gaps",
  "/impact?table=raw.loans&column=fee_cents",
  "/impact?table=raw.doubted",
  "/impact?table=ring.stock",
  "/impact?table=mart.yearly&direction=upstream",
  "/impact?table=raw.lons",
  "/tags",
  "/tagged?tag=personal",
  "/history?table=core.loan",
  "/order?table=raw.loans",
  "/sign-in",
  "/nowhere",
];

async function findings(page, runOnly) {
  const { violations } = await page.evaluate(
    (only) => window.axe.run({ runOnly: only, resultTypes: ["violations"] }),
    runOnly,
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}

test.for(Object.entries({ drawings, "other views": others }))(
  "axe finds nothing in the %s, in either theme, and none is wider than a phone",
  async ([, views]) => {
    const page = await open("/nowhere", { reducedMotion: "reduce" });
    await page.evaluate(axe.source);
    const size = page.viewportSize();
    const setTheme = (theme) => page.evaluate((name) => void (document.documentElement.dataset.theme = name), theme);
    for (const view of views) {
      await page.evaluate(async (url) => {
        history.pushState(null, "", url);
        dispatchEvent(new PopStateEvent("popstate"));
        await new Promise(requestAnimationFrame);
      }, view);
      await settled(page);
      await setTheme("light");
      expect.soft(await findings(page), view).toEqual([]);
      await setTheme("dark");
      expect.soft(await findings(page, ["color-contrast", "link-in-text-block"]), `${view}, dark`).toEqual([]);

      await page.setViewportSize({ width: 390, height: 800 });
      const overflow = () =>
        [document.documentElement, document.querySelector("main")].map((box) => box.scrollWidth - box.clientWidth);
      expect.soft(await page.evaluate(overflow), `${view} on a phone`).toEqual([0, 0]);
      await page.setViewportSize(size);
    }
  },
);
