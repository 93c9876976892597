import type { ComponentType } from "react";
import { lazily } from "./lazily";

const list = (name: keyof typeof import("./lists")) => lazily(async () => (await import("./lists"))[name]);

const startEngine = async () => (await import("../diagram/engine")).layoutEngine();
const drawing = (load: () => Promise<ComponentType>) =>
  lazily(async () => (await Promise.all([load(), startEngine()]))[0]);

const graph = drawing(async () => (await import("../explore/GraphPage")).GraphPage);

export function prepareDrawing() {
  // A failure is reported if the page is opened.
  Promise.all([graph.fetchCode(), import("../diagram/warmUp").then(({ warmUp }) => warmUp())]).catch(() => {});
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
  "/graph": graph,
  "/path": drawing(async () => (await import("../explore/PathPage")).PathPage),
  "/playground": drawing(async () => (await import("../playground/PlaygroundPage")).PlaygroundPage),
};
