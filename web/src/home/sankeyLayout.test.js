import { expect, test } from "vitest";
import { layOutSankey, withoutCycles } from "./sankeyLayout";

const flow = (from, to, edges) => ({ from, to, edges });

test("the lightest flow of a cycle is set aside, as are flows within a database", () => {
  const flows = [flow("c", "a", 1), flow("a", "b", 5), flow("b", "b", 9), flow("b", "c", 4)];
  expect(withoutCycles(flows).returning).toEqual([flow("b", "b", 9), flow("c", "a", 1)]);
});

test("labels keep apart however little room there is", () => {
  const flows = Array.from({ length: 40 }, (_, i) =>
    flow(`a_source_with_a_long_name_${i}`, "sink", i === 0 ? 5000 : 1),
  );
  const { bars, width } = layOutSankey(flows, 100, (name) => name);
  const middles = bars
    .filter(({ first }) => first)
    .map(({ y, height }) => y + height / 2)
    .sort((a, b) => a - b);
  expect(Math.min(...middles.slice(1).map((y, i) => y - middles[i]))).toBeGreaterThan(2 * 14);
  const { x, lines } = bars.find(({ first }) => first);
  expect(x).toBeGreaterThan(Math.max(...lines.map((line) => line.length)) * 7.2);
  expect(width).toBeGreaterThan(250);
});
