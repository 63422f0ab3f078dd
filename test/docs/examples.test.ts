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

test.each(pages)("the links in $path lead somewhere", ({ path, text }) => {
  const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(ROOT, dirname(path), target)))).toEqual([]);
});
