import { expect, test } from "vitest";
import { COUNT, FLAG, parseArguments, TEXT, TEXTS } from "../../src/tools/arguments.ts";

const ARGUMENTS = { text: TEXT, texts: TEXTS, count: COUNT, flag: FLAG };

test.each([undefined, null, ""])("%j stands for an argument that is not given", (value) => {
  const input = { text: value, texts: value, count: value, flag: value, unknown: 1 };
  expect(parseArguments(ARGUMENTS, input)).toEqual({ texts: [], flag: false });
});

test("a string serves for a list, a number or a flag", () => {
  const values = parseArguments(ARGUMENTS, { texts: "a.ts", count: "5", flag: "true" });
  expect(values).toEqual({ texts: ["a.ts"], count: 5, flag: true });
  expect(parseArguments(ARGUMENTS, { texts: ["", "b"], flag: "false" })).toEqual({ texts: ["b"], flag: false });
});

test.each([
  [{ text: 5 }, "`text` must be a string, not this number"],
  [{ texts: [5] }, "`texts` must be a list of strings, not this list"],
  [{ count: -1 }, "`count` must be a number of 0 or more"],
  [{ count: "soon" }, "`count` must be a number of 0 or more"],
  [{ flag: "perhaps" }, "`flag` must be true or false"],
])("%j is refused by name", (input, message) => {
  expect(() => parseArguments(ARGUMENTS, input)).toThrow(message);
});
