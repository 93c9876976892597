import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "./server.js";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const large = [
  `CREATE TABLE big.wide (${times(1000, (i) => `c${i} STRING`).join(", ")});`,
  "CREATE TABLE big.narrow AS SELECT c700 FROM big.wide;",
  ...times(2000, (i) => `CREATE TABLE fans.fan_${i} AS SELECT id FROM big.hub;`),
].join("\n");

function storeOf(project) {
  if (project.getProvidedContext().store !== "neo4j") return {};
  const url = process.env.RIVERHEAD_TEST_NEO4J;
  if (!url) throw new Error("These tests need an empty Neo4j: run them under scripts/neo4j.sh run.");
  return { RIVERHEAD_STORE: url, NEO4J_USERNAME: "neo4j", NEO4J_PASSWORD: "riverhead-test" };
}

/** Serves the fixture warehouse, with a very wide table and a hub added, to all browser tests. */
export default async function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), "riverhead-warehouse-"));
  const library = join(folder, "library");
  cpSync(join(import.meta.dirname, "../warehouse"), library, { recursive: true });
  writeFileSync(join(library, "large.sql"), large);
  const { url, stop } = await serve([library], storeOf(project));
  project.provide("url", url);
  return async () => {
    await stop();
    rmSync(folder, { recursive: true });
  };
}
