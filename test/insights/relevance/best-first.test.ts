import fc from "fast-check";
import { expect, test } from "vitest";
import { bestFirst } from "../../../src/insights/relevance/best-first.ts";

test("gives what a full sort would", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(5), { maxLength: 80, size: "max" }), (scores) => {
      const sorted = [...scores.keys()].filter((at) => scores[at] > 0).sort((a, b) => scores[b] - scores[a] || b - a);
      expect([...bestFirst(Float32Array.from(scores))]).toEqual(sorted);
    }),
    { seed: 1 },
  );
});
