import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { serve } from "./server.js";

/** Writes files, given as texts by their paths, into a folder named etl that lasts as long as the test. */
export function ownFolder(files) {
  const parent = mkdtempSync(join(tmpdir(), "riverhead-files-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(parent, "etl", path)), { recursive: true });
    writeFileSync(join(parent, "etl", path), content);
  }
  return join(parent, "etl");
}

/** Serves such files to one test, and gives the server's URL. */
export async function ownServer(files, ...flags) {
  const { url, stop } = await serve([ownFolder(files), ...flags]);
  onTestFinished(stop);
  return url;
}
