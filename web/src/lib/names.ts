/** The family of systems that a dataset belongs to; each has its colour. */
export type Tone = "warehouse" | "database" | "analytic" | "stream" | "file" | "result" | "job";

const analytic = new Set(["doris", "starrocks", "clickhouse", "greenplum", "hologres", "kudu", "elasticsearch"]);
const streams = new Set(["kafka", "pulsar"]);
const fileSystems = new Set(["hdfs", "file", "s3", "s3a", "oss", "gs", "abfs", "abfss", "cosn", "obs", "ftp", "sftp"]);

/** "mysql" for mysql:shop.orders, "" for a warehouse table. */
export function systemOf(name: string): string {
  return /^([^:.${/]+):/.exec(name)?.[1] ?? "";
}

/** Takes the name of a dataset or of a database. */
export function toneOf(name: string): Tone {
  const system = systemOf(name);
  if (system === "") return "warehouse";
  if (system === "result") return "result";
  if (analytic.has(system)) return "analytic";
  if (streams.has(system)) return "stream";
  return fileSystems.has(system) || name.startsWith(`${system}:/`) ? "file" : "database";
}

/** Splits a name into where the dataset lives, with its separator, and what it is called there. */
export function splitName(name: string): [place: string, local: string] {
  const tone = toneOf(name);
  // A dot inside ${a.b} belongs to the variable.
  const masked = name.replace(/\$\{[^}]*\}/g, (variable) => "_".repeat(variable.length));
  const dot = tone === "stream" || tone === "file" ? -1 : masked.lastIndexOf(".");
  const cut = dot > 0 ? dot + 1 : systemOf(name) ? systemOf(name).length + 1 : 0;
  return [name.slice(0, cut), name.slice(cut)];
}

/** Joins a table, a column and a field, as far as they are given. */
export function pathOf(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(".");
}

export function sourceOf(id: string): string {
  return id.slice(0, id.indexOf("/"));
}

/** A job's ID without its source. */
export function jobName(id: string): string {
  return id.slice(id.indexOf("/") + 1);
}

/** A job's name without the folders of its file. */
export function shortJobName(id: string): string {
  return jobName(id).replace(/^[^ #[]*\//, "");
}
