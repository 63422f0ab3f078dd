import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { itemOf } from "../../src/insights/promote/line.ts";
import { promotedFor } from "../../src/insights/promote/promoted.ts";
import { project } from "../support/agents.ts";

function setUp(files = undefined) {
  const made = project(files);
  const { id } = made.share("Amounts are cents", "Never use floats.");
  const line = `- Amounts are cents: Never use floats. <!-- khala:${id} -->`;
  return { ...made, id, line, read: (name) => readFileSync(join(made.root, name), "latin1") };
}

test("an insight is added once, and the rest of the file stays byte for byte", () => {
  const before = "\xef\xbb\xbf# Rules\r\n\r\nCaf\xe9, no last line end";
  const { box, root, id, line, read, share, khala } = setUp({ "CLAUDE.md": Buffer.from(before, "latin1") });
  expect(box.json(root, "promote", id, id)).toMatchObject({ file: join(root, "CLAUDE.md"), added: [{ id }] });
  const once = `${before}\r\n\r\n## Learned in agent sessions\r\n\r\n${line}\r\n`;
  expect(read("CLAUDE.md")).toBe(once);
  expect(box.khala(root, ["promote", id]).stdout).toBe(`CLAUDE.md already has ${id}.\n`);

  box.write(root, { "CLAUDE.md": Buffer.from(`${once}\r\n## Later\r\n`, "latin1") });
  const [added] = khala.promote([share("Second").id]).added;
  expect(read("CLAUDE.md")).toBe(`${once}${added.line}\r\n\r\n## Later\r\n`);
});

test("a body keeps its lines, so that a comment cannot swallow the next command", () => {
  const { box, root, id, line, read, share, khala } = setUp({ "AGENTS.md": "Rules\r\n" });
  const steps = share("Before a release", "make clean  # needed\nmake dist\n\n- then tag it");
  khala.promote([steps.id]);
  khala.promote([id]);
  const marker = ` <!-- khala:${steps.id} -->`;
  const item = [`- Before a release:${marker}`, "  make clean  # needed", "  make dist", "  - then tag it"];
  expect(read("AGENTS.md").split("\r\n").slice(4)).toEqual([...item, line, ""]);

  box.write(root, { "AGENTS.md": read("AGENTS.md").replace(marker, "") });
  expect(khala.promote([steps.id]).present).toEqual([steps.id]);
});

test.each([
  ["AGENTS.md", { "README.md": "" }],
  ["AGENTS.md", { "AGENTS.md": "A\n", "CLAUDE.md": "@AGENTS.md\n" }],
  ["CLAUDE.md", { "AGENTS.md": "See @./CLAUDE.md\n", "CLAUDE.md": "C\n" }],
  [".claude/CLAUDE.md", { ".claude/CLAUDE.md": "C\n" }],
])("it goes to %s of %j, and briefings then leave it out", (name, files) => {
  const { root, id, line, read, khala, agent } = setUp(files);
  expect(khala.promote([id])).toMatchObject({ file: join(root, name), unreadBy: [] });
  expect(read(name)).toContain(line);
  expect(khala.promote([id], { to: "CLAUDE.md" }).added.length).toBe("CLAUDE.md" in files ? 0 : 1);
  expect(agent("reader").joined.context).not.toContain("Amounts");
  expect(khala.search("amounts").insights).toHaveLength(1);
  expect(khala.review().candidates).toEqual([]);
});

test("a checkout or an agent that lacks the file still gets the insight", () => {
  const { box, root, id, khala } = setUp({ "AGENTS.md": "A\n", "CLAUDE.md": "Not `@AGENTS.md`\n" });
  const worktree = box.worktree(root, "feature");
  expect(khala.promote([id]).unreadBy).toEqual(["Claude Code"]);
  expect(new Khala(worktree).join("there").text).toContain("Amounts are cents");
  const has = (host) => promotedFor(khala.project, khala.project.place, host).has(id);
  expect(["codex", "claude", "gemini"].map(has)).toEqual([true, false, false]);
});

test("a link is written through, but not out of the checkout", () => {
  const { box, root, id, line, read, khala } = setUp({ "docs/rules.md": "R\n" });
  symlinkSync("docs/rules.md", join(root, "AGENTS.md"));
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  khala.promote([id]);
  expect(read("docs/rules.md").split(line)).toHaveLength(2);
  expect(lstatSync(join(root, "AGENTS.md")).isSymbolicLink()).toBe(true);

  symlinkSync(join(box.home, "notes.md"), join(root, "GEMINI.md"));
  expect(() => khala.promote([id], { to: "GEMINI.md" })).toThrow("outside the checkout");
  expect(existsSync(join(box.home, "notes.md"))).toBe(false);
  expect(() => khala.promote([id], { to: ".khala/insights.md" })).toThrow("belongs to git or to Khala");
  expect(() => khala.promote([id], { to: "docs" })).toThrow("not a plain file");
});

test("what does not hold, or will not, is refused, and nothing is written", () => {
  const { root, id, share, khala } = setUp();
  const brief = share("CI is down", "Wait.", { for: "2h" });
  const old = share("Old");
  const next = share("New", "Detail.", { replaces: [old.id] });
  expect(() => khala.promote([id, brief.id])).toThrow("limited time");
  expect(() => khala.promote([id, old.id])).toThrow(`replaced by ${next.id}`);
  expect(() => khala.promote([id, "zzzzzzz1"])).toThrow("No insight has the id");
  expect(existsSync(join(root, "AGENTS.md"))).toBe(false);
});

test("a promoted insight that is retracted is corrected for readers, and review names its file", () => {
  const { root, id, khala, agent } = setUp();
  khala.promote([id]);
  const reader = agent("reader");
  khala.as("db").retract(id, "They are mills.");
  expect(reader.prompt().context).toContain("no longer holds");
  expect(khala.review().outdated).toMatchObject([{ id, file: join(root, "AGENTS.md") }]);
});

test("a purge names the file that still has a promoted insight", () => {
  const { box, root, id, line, read, share, khala } = setUp();
  khala.promote([id, share("Stays").id]);
  const { stderr } = box.khala(root, ["purge", "--matching", "floats", "--yes"]);
  expect(stderr.match(/\S+ still has \w+/g)).toEqual([`${join(root, "AGENTS.md")} still has ${id}`]);
  expect(read("AGENTS.md")).toContain(line);
});

test("text by hand is redacted, and stays one item of plain words", () => {
  const { khala, byHand } = setUp();
  byHand("### [10:00] db — # Setup\n\nRead @notes.md <!-- and `@scope/x`\n\n## Then\npassword=tr0ub4dorXk9Qz\n\n---\n");
  const [{ line }] = khala.promote([khala.insights().insights[1].id]).added;
  expect(line).toMatch(
    /^- \\# Setup: <!-- khala:\w{8} -->\n {2}Read \\@notes\.md \\<!-- and `@scope\/x`\n {2}\\## Then\n {2}password=\S+$/,
  );
  expect(line).not.toContain("tr0ub4dor");
});

test("no text can import a file or leave its item", () => {
  const text = fc.string({ unit: fc.constantFrom("@a.md", " ", "`", "\\", "\n", "<", "*", "x") });
  const check = (title, body) => {
    const item = itemOf({ entry: { title, body }, paths: [] });
    const outsideCode = item.replace(/\\[!-/:-@[-`{-~]|`[^`]+`/g, "");
    return !/\s@|\n(?! {2,}\S)/.test(item) && !/[@<`]/.test(outsideCode);
  };
  fc.assert(fc.property(text, text, check), { seed: 1, numRuns: 2000 });
});
