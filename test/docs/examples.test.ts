import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";
import { BIN, ROOT } from "../support/sandbox.ts";

const pages = [...readdirSync(ROOT), ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") }));

/** The ids that the docs use. Each stands for the real one that is first printed in its place. */
const ID = /\b[a-z]\d[a-z]\d[a-z]\d[a-z]{2}\b/g;

function stepsOf(text) {
  const blocks = [...text.matchAll(/^```console\n([\s\S]*?)^```/gm)].map(([, block]) => block);
  return blocks.flatMap((block) => block.split(/^\$ /m).slice(1)).map((step) => step.split(/\n([\s\S]*)/));
}

test.each(pages.filter(({ text }) => stepsOf(text).length > 0))(
  "the examples in $path print what they show",
  ({ text }) => {
    const box = sandbox();
    const cwd = box.repo();
    const bin = box.folder("bin");
    writeFileSync(join(bin, "khala"), '#!/bin/sh\nexec "$NODE" "$BIN" "$@"\n', { mode: 0o755 });
    const env = { ...box.env, NODE: process.execPath, BIN, PATH: bin + delimiter + box.env.PATH };
    const ids = {};
    for (const [line, shown] of stepsOf(text)) {
      const command = line.replace(ID, (id) => ids[id] ?? id);
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
      const pattern = shown
        .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
        .replaceAll("…", "[\\s\\S]*")
        .replace(ID, (id) => ids[id] ?? `(?<${id}>\\w{8})`);
      expect(status, `${command}\n${stderr}`).toBe(0);
      expect(stdout, command).toMatch(new RegExp(`^${pattern}$`));
      Object.assign(ids, stdout.match(new RegExp(`^${pattern}$`)).groups);
    }
  },
);

test("every command and option that the docs name exists", () => {
  const box = sandbox();
  const helps = new Map();
  const helpOf = (words) =>
    helps.get(words) ?? helps.set(words, box.khala(box.dir, [...words.split(" "), "--help"]).stdout).get(words);
  for (const { path, text } of pages) {
    for (const [, words, rest] of text.matchAll(/(?:`|^(?:\$ )?)khala (sync [a-z]+|[a-z]+)\b([^`\n|#]*)/gm)) {
      expect(helpOf(words), `${path}: khala ${words}`).toContain(`Usage: khala ${words}`);
      for (const option of rest.match(/--[a-z-]+/g) ?? [])
        expect(helpOf(words), `${path}: khala ${words}`).toContain(option);
    }
  }
  expect(helps.size).toBeGreaterThan(20);
});

const textOf = (path) => pages.find((page) => page.path === path).text;

test("the command line's page has every command and option", () => {
  const box = sandbox();
  const page = textOf("docs/cli.md");
  const check = (words) => {
    const help = box.khala(box.dir, [...words, "--help"]).stdout.split("\nExamples:")[0];
    const commands = [...help.matchAll(/^ {2}([a-z]+) \[options\]/gm)].map(([, name]) => name);
    if (commands.length > 0) return commands.flatMap((name) => check([...words, name]));
    const row = page.split("\n").find((line) => new RegExp(`^\\| \`khala ${words.join(" ")}\\b`).test(line));
    const prose = page.replace(/^\|.*/gm, "");
    expect(row, words.join(" ")).toBeDefined();
    for (const [, option] of help.matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm))
      expect(row + prose, words.join(" ")).toContain(option);
    return words.join(" ");
  };
  expect(check([])).toEqual(expect.arrayContaining(["merge", "sync rekey"]));
});

test("the library's page has every public member", () => {
  const members = ["khala", "writer"].flatMap((name) => {
    const source = readFileSync(join(ROOT, `src/library/${name}.ts`), "utf8").split("export class")[1];
    return [...source.matchAll(/(?<!@internal[^/]*\/\n)^ {2}(?:async |get )?(?!constructor)(\w+)\(/gm)].map(
      ([, name]) => name,
    );
  });
  expect(members).toEqual(expect.arrayContaining(["digest", "retractAll"]));
  expect(members.filter((name) => !new RegExp(`\`${name}[(\`]`).test(textOf("docs/library.md")))).toEqual([]);
});

test("the README lists every page", () => {
  const unlisted = pages.filter(({ path }) => path.startsWith("docs/") && !textOf("README.md").includes(`(${path}) |`));
  expect(unlisted.map(({ path }) => path)).toEqual([]);
});

/** As GitHub makes them from headings. */
const anchorsIn = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links in $path lead somewhere", ({ path, text }) => {
  const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, target, anchor]) => {
    const file = join(ROOT, target ? join(dirname(path), target) : path);
    return !existsSync(file) || (anchor && !anchorsIn(readFileSync(file, "utf8")).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
