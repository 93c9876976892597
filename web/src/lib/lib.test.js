import { expect, test } from "vitest";
import { toCsv } from "./download";
import { splitName, toneOf } from "./names";
import { sqlLines } from "./sql";
import { byteIndexer, cells, wrap } from "./text";

test.each([
  ["dw.sales", "dw.", "sales", "warehouse"],
  ["sales", "", "sales", "warehouse"],
  ["${hivevar:db}.orders", "${hivevar:db}.", "orders", "warehouse"],
  ["dw.t_${a.b}", "dw.", "t_${a.b}", "warehouse"],
  ["postgres:app.public.users", "postgres:app.public.", "users", "database"],
  ["kafka:shop.orders", "kafka:", "shop.orders", "stream"],
  ["hdfs:/in/a.csv", "hdfs:", "/in/a.csv", "file"],
  ["result:1", "result:", "1", "result"],
])("%s is split and coloured", (name, place, local, tone) => {
  expect([...splitName(name), toneOf(name)]).toEqual([place, local, tone]);
});

test("byte offsets become indexes", () => {
  const text = "é分😀x";
  expect([0, 2, 5, 9, 10, 99].map(byteIndexer(text))).toEqual([0, 1, 2, 4, 5, 5]);
});

test("names wrap at separators, and lose nothing", () => {
  expect(wrap("daily_order_totals", 12)).toEqual(["daily_order_", "totals"]);
  const lines = wrap("订单明细订单明细订单明细abcdefghijklmnop", 10);
  expect(lines.join("")).toBe("订单明细订单明细订单明细abcdefghijklmnop");
  expect(Math.max(...lines.map(cells))).toBe(10);
});

test("CSV cells that would start a formula stay text", () => {
  const row = ["=1+1", "+a", "-a", "@a", " =a", "\ta", 'say "a", b', "a;=b", "a-b", -1, undefined];
  expect(toCsv([row])).toBe(`\ufeff'=1+1,'+a,'-a,'@a,' =a,"'\ta","say ""a"", b","a;=b",a-b,-1,\r\n`);
});

test("SQL is cut at styles, marks and lines", () => {
  const shown = sqlLines("select t.from -- 'a\r\n  'b' --table", [[7, 26]]).map((pieces) =>
    pieces.map(({ text, style = "", marked }) => `${style}${marked ? "!" : ""}<${text}>`).join(""),
  );
  expect(shown).toEqual(["keyword<select>< >!<t.from >comment!<-- 'a>", "<  >string!<'b'>< --table>"]);
});

test("a comment needs no space before Chinese, and its padding is a piece of its own", () => {
  expect(sqlLines("a,   --金额", [])[0].map(({ style }) => style)).toEqual([undefined, "padding", "comment"]);
});
