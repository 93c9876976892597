import { answer, api } from "../api/client";
import type { Choice, Place } from "../api/types";
import { groupBy } from "../lib/collections";

/** A file or folder that the user gave. A browser does not tell where it lies. */
export interface Item {
  name: string;
  folder: boolean;
  /** Each with its path in the folder. */
  files: { path: string; file: File }[];
}

// An ingest leaves these out too, and they would use up the limit on files.
const isWanted = (name: string) =>
  !/^(\.(git|hg|svn|idea|vscode|history|venv)|venv|node_modules|__pycache__|riverhead\.db.*)$/.test(name);

const loose = (file: File): Item => ({ name: file.name, folder: false, files: [{ path: "", file }] });

export function chosenItems(files: Iterable<File>): Item[] {
  return [...groupBy(files, (file) => file.webkitRelativePath.split("/")[0] ?? "")].flatMap(([name, members]) => {
    if (name === "") return members.map(loose);
    const all = members.map((file) => ({ path: file.webkitRelativePath.slice(name.length + 1), file }));
    return { name, folder: true, files: all.filter(({ path }) => path.split("/").every(isWanted)) };
  });
}

/** What was dropped. It must be called during the event, while the browser still lists it. */
export async function droppedItems({ items, files }: DataTransfer): Promise<Item[]> {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (entries.length === 0) return [...files].map(loose);
  return Promise.all(
    entries.map(async (entry) => ({ name: entry.name, folder: entry.isDirectory, files: await filesUnder(entry, "") })),
  );
}

async function filesUnder(entry: FileSystemEntry, path: string): Promise<Item["files"]> {
  if (entry.isFile) {
    return [{ path, file: await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail)) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Item["files"] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return files;
    const wanted = batch.filter(({ name }) => isWanted(name));
    files.push(...(await Promise.all(wanted.map((each) => filesUnder(each, joined(path, each.name))))).flat());
  }
}

export const joined = (...parts: string[]) => parts.filter((part) => part !== "" && part !== ".").join("/");

export type Unplaced = Item & Choice;
export type Placed = Item & { place: Place };

export async function withChoices(items: Item[]): Promise<Unplaced[]> {
  const body = { items: items.map(({ name, folder }) => ({ name, folder })) };
  const { choices } = await answer(api.POST("/api/v1/uploads/places", { body }));
  return items.map((item, i) => ({ ...item, ...choices[i]! }));
}

/** An item whose name is taken needs the user's word: it may replace something, or be renamed. */
export function isInDoubt({ name, folder, earlier, new: free }: Unplaced): boolean {
  return earlier.length > 0 || name !== (folder ? free.source : free.path);
}

/** Sends each folder as all that its place now holds, and the single files of each source together. */
export async function ingest(items: Placed[], encoding: string | undefined) {
  const summaries = [];
  for (const batch of groupBy(items, (item) => (item.folder ? item : item.place.source)).values()) {
    const { folder, place } = batch[0]!;
    const form = new FormData();
    for (const item of batch)
      for (const { path, file } of item.files) form.append("files", file, joined(item.place.path, path));
    // With no source named, a log goes to its engine's.
    const query = {
      source: place.source === "uploads" ? undefined : place.source,
      allOf: folder ? place.path : undefined,
      encoding,
    };
    const request = { params: { query }, body: { files: [] }, bodySerializer: () => form };
    summaries.push(await answer(api.POST("/api/v1/ingest", request)));
  }
  return summaries;
}
