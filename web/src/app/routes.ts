import { lazily } from "./lazily";

const list = (name: keyof typeof import("./lists")) => lazily(async () => (await import("./lists"))[name]);

const graph = lazily(async () => (await import("../explore/GraphPage")).GraphPage);

export function prepareDrawing() {
  graph.fetchCode().catch(() => {}); // reported if the page is opened
}

export const routes: Partial<Record<string, ReturnType<typeof lazily>>> = {
  "/": list("HomePage"),
  "/upload": list("UploadPage"),
  "/flow": list("FlowPage"),
  "/database": list("DatabasePage"),
  "/job": list("JobPage"),
  "/jobs": list("JobsPage"),
  "/routines": list("RoutinesPage"),
  "/functions": list("FunctionsPage"),
  "/files": list("FilesPage"),
  "/races": list("RacesPage"),
  "/unused": list("UnusedPage"),
  "/gaps": list("GapsPage"),
  "/impact": list("ImpactPage"),
  "/order": list("OrderPage"),
  "/history": list("HistoryPage"),
  "/tags": list("TagsPage"),
  "/tagged": list("TaggedPage"),
  "/graph": graph,
  "/path": lazily(async () => (await import("../explore/PathPage")).PathPage),
  "/inside": lazily(async () => (await import("../playground/InsidePage")).InsidePage),
  "/playground": lazily(async () => (await import("../playground/PlaygroundPage")).PlaygroundPage),
};
