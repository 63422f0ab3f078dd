import { expect, test } from "vitest";
import { tools } from "../../src/tools/tools.ts";

test("a host that sends all tools with every request, under its own prefix, carries less than 1,300 bytes", () => {
  const sent = tools.map(({ name, description, inputSchema }) => ({
    name: `mcp__khala__${name}`,
    description,
    input_schema: inputSchema,
  }));
  expect(sent).toHaveLength(5);
  expect(Buffer.byteLength(JSON.stringify(sent))).toBeLessThan(1300);
});
