import { expect, test } from "vitest";
import { translator, wordingsOf } from "./messages";
import catalog from "./messages.zh.txt?raw";

const translate = translator(catalog);

test("every line of the catalog is one of a pair, and each translation has all its holes", () => {
  const lines = catalog.split("\n").filter((line) => line && !line.startsWith("#"));
  expect(lines.filter((line, i) => line.startsWith("\t") !== (i % 2 === 1))).toEqual([]);
  for (const { holes, translation } of wordingsOf(catalog)) {
    const used = [...translation.matchAll(/[%@](\d)/g)].map(([, n]) => Number(n)).sort();
    expect(used, translation).toEqual(holes.map((_, i) => i + 1));
  }
});

test("every wording is recognised, and keeps its names", () => {
  for (const { literals, holes } of wordingsOf(catalog).filter(({ literals }) => /[a-z]/.test(literals.join("")))) {
    const values = holes.map((hole, i) => ({ "%d": `7${i}`, "%q": `"Ods.T_${i}"` })[hole] ?? `$&Ods.T_${i}`);
    const message = literals.map((literal, i) => literal + (values[i] ?? "")).join("");
    expect(translate(message)).not.toBe(message);
    for (const value of values) expect(translate(message), message).toContain(value);
  }
});

test.each([
  ['expected an expression, found "FROM"', '应为表达式，实际是 "FROM"'],
  [
    "in dynamic SQL: expected a name, found the end of the statement, in line 3 of the SQL",
    /^动态 SQL 中：应为名称，实际是语句的结尾（SQL 的第 3 行）$/,
  ],
  [
    'no table is named "it is not text"; did you mean a.b, it?',
    '没有名为 "it is not text" 的表；你要找的是不是 a.b, it？',
  ],
  ["it has no column more", "it 没有字段 more"],
  ["5 columns are written to 数仓.订单, which takes 4", "向 数仓.订单 写入了 5 个字段，但它需要 4 个"],
  ["not valid shell (invalid var name); the line was left out", "不是合法的 Shell（不合法的变量名）；这一行已被略去"],
  ["a.sinks.k1 is on none of the agent's channels", "a.sinks.k1 不在该 agent 的任何 channel 上"],
  [
    '"Insert or update: all" needs the file a.ktr, which was not found',
    '"Insert or update: all" 需要文件 a.ktr，但没有找到',
  ],
  ["zork: quux; blorp", "zork: quux; blorp"],
])("%s", (message, chinese) => expect(translate(message)).toMatch(chinese));
