import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/sandbox.ts";

const SRC = join(ROOT, "src");
/** Lowest first. Every other folder is a front end, above them all. */
const LAYERS = [
  "format",
  "text",
  "store",
  "git",
  "shell",
  "sessions",
  "insights",
  "recovery",
  "collisions",
  "delivery",
  "hub",
];

const files = readdirSync(SRC, { recursive: true, encoding: "utf8" })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path: path.split(sep).join("/"), text: readFileSync(join(SRC, path), "utf8") }));

function levelOf(path) {
  if (["errors.ts", "version.ts"].includes(path)) return -1;
  const level = LAYERS.indexOf(path.split(/[/\\]/)[0]);
  return level < 0 ? LAYERS.length : level;
}

test("imports go downward", () => {
  const upward = files.flatMap(({ path, text }) =>
    Array.from(text.matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g), ([, target]) =>
      relative(SRC, join(SRC, dirname(path), target)),
    )
      .filter((target) => levelOf(target) > levelOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

test("the format, the wording helpers and the ranker do no I/O", () => {
  const pure = files.filter(({ path }) => /^(format|text|insights\/relevance)\//.test(path));
  expect(pure.length).toBeGreaterThan(0);
  expect(pure.filter(({ text }) => /"node:(fs|child_process)/.test(text)).map(({ path }) => path)).toEqual([]);
});
