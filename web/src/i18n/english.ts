import { formats } from "./formats";

export const { number, time, date, utc } = formats("en");
export const counted = (noun: string) => (n: number) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const tables = counted("table");
export const statements = counted("statement");
export const steps = counted("step");

/** Words that are looked up by a name from the server, which may be one that the page does not know. */
export const words = <T>(known: T) => known as T & Partial<Record<string, string>>;
