import { formats } from "./formats";

export const { number, time, date, utc } = formats("zh-CN");
export const counted = (noun: string) => (n: number) => `${number(n)} ${noun}`;
export const tables = counted("张表");
