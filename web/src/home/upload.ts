import { answer, api } from "../api/client";
import { groupBy } from "../lib/collections";

/** A file, and where it goes. With no source, the server chooses. */
export interface Upload {
  source?: string;
  path: string;
  file: File;
}

/** A folder is a source of its name, as it is for `riverhead ingest`. */
function uploadOf(path: string, file: File): Upload {
  const slash = path.indexOf("/");
  return slash < 0 ? { path, file } : { source: path.slice(0, slash), path: path.slice(slash + 1), file };
}

// .git and its like hold no jobs, and would use up the limit on files.
const isWanted = (name: string) => !name.startsWith(".") || name === ".gitignore" || name === ".gitmodules";

export function chosenFiles(files: Iterable<File>): Upload[] {
  return [...files]
    .map((file) => uploadOf(file.webkitRelativePath || file.name, file))
    .filter(({ source, path }) => source === undefined || path.split("/").every(isWanted));
}

/** The files of a drop, folders included. It must be called during the event, while the browser still lists them. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<Upload[]> {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  return entries.length > 0 ? (await Promise.all(entries.map(filesUnder))).flat() : chosenFiles(files);
}

async function filesUnder(entry: FileSystemEntry): Promise<Upload[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [uploadOf(entry.fullPath.slice(1), file)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const uploads: Upload[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return uploads;
    uploads.push(...(await Promise.all(batch.filter(({ name }) => isWanted(name)).map(filesUnder))).flat());
  }
}

/** Where an upload may belong instead: a browser does not tell which folder a single file or a subfolder came from. */
export interface Choice {
  /** The file's or folder's name. */
  name: string;
  places: { source: string; path: string }[];
}

export const topOf = ({ source, path }: Upload) => source ?? path;

export async function choicesFor(uploads: Upload[]): Promise<Choice[]> {
  const names = [...new Set(uploads.map(topOf))];
  return (await answer(api.POST("/api/v1/uploads/places", { body: { names } }))).choices;
}

/** Puts a file or folder in the place of an earlier one. */
export function placed(upload: Upload, place: Choice["places"][number] | undefined): Upload {
  if (!place) return upload;
  return { ...upload, source: place.source, path: upload.source ? `${place.path}/${upload.path}` : place.path };
}

/** Sends each source's files together. */
export async function ingest(uploads: Upload[], encoding: string | undefined) {
  const summaries = [];
  for (const [source, files] of groupBy(uploads, (upload) => upload.source)) {
    const form = new FormData();
    for (const { path, file } of files) form.append("files", file, path);
    const request = { params: { query: { source, encoding } }, body: { files: [] }, bodySerializer: () => form };
    summaries.push(await answer(api.POST("/api/v1/ingest", request)));
  }
  return summaries;
}
