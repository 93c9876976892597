import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const binary = resolve(process.env.BINARY ?? `${import.meta.dirname}/../../../bin/riverhead`);

/** Starts the real binary on a free port, in an empty folder that gets its store. */
export async function serve(args = [], settings = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "riverhead-page-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("RIVERHEAD_"));
  const env = { ...Object.fromEntries(inherited), ...settings };
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0", ...args], { cwd, env });
  const exited = once(child, "exit");

  const url = await new Promise((ready, fail) => {
    let output = "";
    const read = (chunk) => {
      output = output.slice(-4000) + chunk;
      const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(output);
      if (address) ready(address[0]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => fail(new Error(`${binary} stopped:\n${output}`)), fail);
  });

  async function stop() {
    child.kill("SIGKILL");
    await exited;
    rmSync(cwd, { recursive: true, force: true });
  }
  return { url, stop, folder: cwd };
}
