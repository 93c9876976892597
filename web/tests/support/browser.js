import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
}

/** Starts the browser that CHROMIUM or FIREFOX names, else one on PATH, else the Chromium that Playwright installed. */
export function launch(name = "chromium", downloadsPath) {
  if (name === "firefox") {
    // A stock Firefox, over WebDriver BiDi. Playwright 1.65 and later send it a command that its ESR does not know.
    const executablePath = process.env.FIREFOX || onPath("firefox-esr", "firefox");
    const firefoxUserPrefs = { "fission.autostart": false, "dom.ipc.processPrelaunch.enabled": false };
    return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath, firefoxUserPrefs });
  }
  const executablePath = process.env.CHROMIUM || onPath("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export const viewport = { width: 1440, height: 900 };

/** Waits until the page has drawn all that it was loading. */
export function settled(page) {
  return page.waitForFunction(
    () =>
      document.querySelector("main > *") &&
      !document.querySelector('[aria-busy="true"]') &&
      (!document.querySelector(".diagram") || document.querySelector(".card")),
  );
}
