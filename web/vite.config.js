import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const slowMachine = 180_000;

const inBrowser = (name, provide, files) => ({
  test: {
    name,
    provide,
    tags: [{ name: "main" }],
    include: files.map((file) => `tests/${file}.test.js`),
    globalSetup: "tests/support/setup.js",
    fileParallelism: false,
    testTimeout: slowMachine,
    hookTimeout: slowMachine,
    expect: { poll: { timeout: Number(process.env.PATIENCE ?? slowMachine / 2) } },
  },
});

/** Adds graph.html: index.html with a graph's code and fonts named in it, so that a link fetches them all at once. */
function graphPage() {
  return {
    name: "graph-page",
    enforce: "post",
    generateBundle(_, bundle) {
      const index = bundle["index.html"].source;
      const chunks = new Set(Object.values(bundle).filter(({ name }) => name === "GraphPage"));
      for (const { imports = [] } of chunks) for (const file of imports) chunks.add(bundle[file]);
      const links = [
        ...[...chunks].map(({ fileName }) => [fileName, 'rel="modulepreload"']),
        ...[...chunks].flatMap(({ viteMetadata }) =>
          [...viteMetadata.importedCss].map((file) => [file, 'rel="stylesheet"']),
        ),
        ...Object.keys(bundle)
          .filter((file) => file.endsWith(".woff2"))
          .map((file) => [file, 'rel="preload" as="font"']),
      ].filter(([file]) => !index.includes(file));
      const tags = links.map(([file, kind]) => `<link ${kind} crossorigin href="/${file}">`).join("\n");
      this.emitFile({ type: "asset", fileName: "graph.html", source: index.replace("</head>", `${tags}</head>`) });
    },
  };
}

export default defineConfig({
  plugins: [react(), graphPage()],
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
      // The other browser and the other store share one run, of the main tests.
      inBrowser("firefox-neo4j", { browser: "firefox", store: "neo4j" }, [
        "export",
        "graph",
        "home",
        "impact",
        "order",
        "playground",
      ]),
    ],
  },
});
