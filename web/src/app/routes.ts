import { type ComponentType, createElement, use } from "react";
import { DatabasePage } from "../catalog/DatabasePage";
import { FilesPage } from "../catalog/FilesPage";
import { FunctionsPage } from "../catalog/FunctionsPage";
import { GapsPage } from "../catalog/GapsPage";
import { JobPage } from "../catalog/JobPage";
import { JobsPage } from "../catalog/JobsPage";
import { FlowPage } from "../home/FlowPage";
import { HomePage } from "../home/HomePage";
import { UploadPage } from "../home/UploadPage";
import { ImpactPage } from "../impact/ImpactPage";

/** Like React's `lazy`, but a page whose code was fetched ahead is drawn at once, with no fallback in between. */
function drawing(load: () => Promise<ComponentType>) {
  let loading: Promise<ComponentType> | undefined;
  let loaded: ComponentType | undefined;
  function fetchCode(startEngine: () => Promise<unknown>) {
    return (loading ??= Promise.all([load(), startEngine()]).then(([page]) => (loaded = page)));
  }
  // A graph that is wanted now must not wait behind a rehearsal.
  const now = () => fetchCode(async () => (await import("../diagram/engine")).layoutEngine());
  const prepare = () => fetchCode(async () => (await import("../diagram/warmUp")).warmUp());
  return Object.assign(() => createElement(loaded ?? use(now())), { prepare });
}

const graph = drawing(async () => (await import("../explore/GraphPage")).GraphPage);

export function prepareDrawing() {
  graph.prepare().catch(() => {}); // reported if the page is opened
}

export const routes: Record<string, ComponentType> = {
  "/": HomePage,
  "/upload": UploadPage,
  "/flow": FlowPage,
  "/database": DatabasePage,
  "/job": JobPage,
  "/jobs": JobsPage,
  "/files": FilesPage,
  "/functions": FunctionsPage,
  "/gaps": GapsPage,
  "/impact": ImpactPage,
  "/graph": graph,
  "/path": drawing(async () => (await import("../explore/PathPage")).PathPage),
  "/playground": drawing(async () => (await import("../playground/PlaygroundPage")).PlaygroundPage),
};
