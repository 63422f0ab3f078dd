import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { reviseToml } from "../../src/install/toml-block.ts";

const tables = '[servers.khala]\ncommand = "a b"\nargs = ["mcp"]\n';
const khala = { command: "a b", args: ["mcp"] };

test("in any layout, install adds only our tables, twice changes nothing, and uninstall restores every byte", () => {
  const parts = ["# note", "", "model = 'x' # why", "", "[servers.khala2]", "a = 1", "", "[other]", "  ", ""];
  const files = fc.tuple(fc.subarray(parts), fc.constantFrom("\n", "\r\n")).map(([lines, eol]) => lines.join(eol));
  fc.assert(
    fc.property(files, (text) => {
      const installed = reviseToml(text, "", tables);
      const before = parse(text);
      expect(parse(installed)).toEqual({ ...before, servers: { ...before.servers, khala } });
      expect(reviseToml(installed, tables, tables)).toBe(installed);
      expect(reviseToml(installed, tables, "")).toBe(text);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("a table that the host adds inside the markers stays, and one under ours goes", () => {
  const added = '[servers.khala.tools.share]\nok = true\n\n[trust]\nhash = "abc"\n';
  const text = reviseToml("a = 1\n", "", tables).replace("# <<<", `${added}# <<<`);
  expect(reviseToml(text, tables, tables)).toBe(text);
  expect(reviseToml(text, tables, "")).toBe('a = 1\n[trust]\nhash = "abc"\n');
});

test("our tables are found after the host has dropped the markers", () => {
  const text = `a = 1\n${tables}[other]\nb = 2\n`;
  expect(reviseToml(text, tables, tables)).toBe(text);
  expect(reviseToml(text, tables, "")).toBe("a = 1\n[other]\nb = 2\n");
});

test("an upgrade replaces the block", () => {
  const newer = '[servers.khala]\ncommand = "new"\n';
  expect(reviseToml(reviseToml("a = 1\n", "", tables), tables, newer)).toBe(reviseToml("a = 1\n", "", newer));
});

test.each([
  ["a = 1\nb =\n", "not valid TOML (line 2)"],
  ['[servers.khala]\ncommand = "mine"\n', "[servers.khala] that is not as Khala wrote it"],
  ["servers = { other = 1 }\n", "written inline"],
])("%j is refused", (text, cause) => {
  expect(() => reviseToml(text, "", tables)).toThrow(cause);
});

test.each(["big = 9223372036854775807\n", 'servers.other.command = "x"\n', "\uFEFFa = 1\n"])("%j is kept", (text) => {
  const installed = reviseToml(text, "", tables);
  expect(installed).toContain(tables);
  expect(reviseToml(installed, tables, "")).toBe(text);
});

test("a line appended after the block outlives an uninstall", () => {
  const text = `${reviseToml("a = 1\n", "", tables)}model = "mine"\n`;
  expect(reviseToml(text, tables, "")).toBe('a = 1\nmodel = "mine"\n');
});

test("an uninstall that cannot find our table in its new spelling does not pass for done", () => {
  const text = tables.replace("khala", '"khala"');
  expect(() => reviseToml(text, tables, "")).toThrow("not as Khala wrote it");
});
