export function formats(locale: string) {
  const numbers = new Intl.NumberFormat(locale);
  return {
    number: (n: number) => numbers.format(n),
    // Records without a time carry the zero of Go's clock, in the year 1.
    time: (iso: string) =>
      iso.startsWith("0001") ? "" : new Date(iso).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }),
    // History's days end at midnight UTC.
    utc: (iso: string) =>
      `${new Date(iso).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" })} UTC`,
    date: (iso: string) => new Date(iso).toLocaleDateString(locale, { dateStyle: "medium" }),
  };
}

/** "kafka:" is the group of all topics, and "" that of tables with no database. */
export function databaseName(name: string, none: string): string {
  return name.replace(/:$/, "") || none;
}
