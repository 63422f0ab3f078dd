import fc from "fast-check";
import { expect, test } from "vitest";
import { cell, widthOf, within } from "../../src/cli/screens/columns.ts";

test.each([
  ["auth", 4],
  ["결제", 4],
  ["결제".normalize("NFD"), 4],
  ["ｶﾞ", 2],
  ["e\u0301", 1],
  ["👩‍👩‍👧", 2],
  ["❤️", 2],
  ["🇰🇷", 2],
  ["#1", 2],
])("%s takes %i columns", (text, width) => {
  expect(widthOf(text)).toBe(width);
});

test("text is cut between characters, never within one", () => {
  expect(within("결제 모듈", 4)).toBe("결…");
  expect(within("👩‍👩‍👧👩‍👩‍👧", 3)).toBe("👩‍👩‍👧…");
  expect(within("a\tb\nc\x1b", 20)).toBe("a b c\\x1b");
});

test("any text fits its columns, on one line", () => {
  const fits = fc.property(fc.string({ unit: "binary" }), fc.nat(30), (text, columns) => {
    expect(widthOf(within(text, columns))).toBeLessThanOrEqual(columns);
    expect(cell(text, columns)).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(fits, { seed: 1, numRuns: 500 });
});
