import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const slowMachine = 180_000;

const inBrowser = (name, provide, files) => ({
  test: {
    name,
    provide,
    include: files.map((file) => `tests/${file}.test.js`),
    globalSetup: "tests/support/setup.js",
    fileParallelism: false,
    testTimeout: slowMachine,
    hookTimeout: slowMachine,
    expect: { poll: { timeout: Number(process.env.PATIENCE ?? slowMachine / 2) } },
  },
});

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "static/page",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the content security policy allows no data: fonts
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false } }, // libraries' hints to compilers that are not used here
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8080", changeOrigin: false } } },
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.js"], testTimeout: slowMachine } },
      inBrowser("browser", { browser: "chromium", store: "sqlite" }, ["*"]),
      // The other browser and the other store share one run, of the tests that a user's usual way leads through.
      inBrowser("firefox-neo4j", { browser: "firefox", store: "neo4j" }, [
        "graph",
        "home",
        "impact",
        "keyboard",
        "order",
        "playground",
      ]),
    ],
  },
});
