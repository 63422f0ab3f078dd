import { relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commandsIn } from "../../src/shell/commands.ts";
import { sandbox } from "../support/fixture.ts";

test.for([
  ["a && git x || b; git y | c &", [".: x", ".: y"]],
  ["cd sub && git x; cd ..; git y", ["sub: x", ".: y"]],
  ["(cd sub; git x); git y", ["sub: x", ".: y"]],
  ["cd sub | cat; git x", [".: x"]],
  ["pushd sub; git x; popd; git y; cd sub; cd -; git z", ["sub: x", ".: y", ".: z"]],
  ['cd "$ELSEWHERE" && git x', []],
  ['D=sub; cd "$PWD/$D" && git x', ["sub: x"]],
  ['cd sub; cd "$(git rev-parse --show-toplevel)"; git x', ["sub: rev-parse --show-toplevel", ".: x"]],
  ["A=1 B=2 env -u C D=3 timeout -k 1 5 /usr/bin/git x", [".: x"]],
  ["command git x; command -v git; time git y; ! git z", [".: x", ".: y", ".: z"]],
  ["bash -lc 'cd sub && git x'; sh -c \"git y\"; eval 'git z'", ["sub: x", ".: y", ".: z"]],
  ["bash -euo pipefail <<'EOF'\ngit x\nEOF", [".: x"]],
  ["bash script.sh <<EOF\ngit x\nEOF", []],
  ["cat <<EOF\ngit x\n$(git y)\nEOF", [".: y"]],
  ["cat <<'EOF'\n$(git y)\nEOF", []],
  ["echo 'git x' \"git y\" git z # git w", []],
  ["if true; then git x; else git y; fi", [".: x", ".: y"]],
  ["for f in a b; do git x $f; done", [".: x a", ".: x b"]],
  ["unused() { git x; }; used() { git y; }; used", [".: y"]],
  ["git x *.ts '*.ts' sub/{c,d}.ts *.none", [".: x a.ts b.ts *.ts sub/c.ts *.none"]],
  ["git diff --name-only | xargs git x --", [".: diff --name-only", ".: x -- :/"]],
  ["g\\it \\\n  'x'", [".: x"]],
] as const)("%j runs git as %j", ([line, expected]) => {
  const root = sandbox().repo("project", { "a.ts": "", "b.ts": "", "sub/c.ts": "" });
  const runs = commandsIn(line, root).filter(({ program }) => program === "git");
  expect(runs.map(({ cwd, args }) => `${relative(root, cwd) || "."}: ${args.join(" ")}`)).toEqual(expected);
});

test("a function that calls itself is followed only so far", () => {
  expect(commandsIn("f() { f; f; }; f", "/").length).toBeLessThan(50_000);
});

test("any text gives an answer, and quoted text runs nothing", () => {
  const { dir } = sandbox();
  const pieces = "git|cd|sh -c|eval|for x in|do|done|f()|<<E|E|$(|$x|(|)|{|}|[|*|'|\"|`|;|&&|\\|\n|\0".split("|");
  const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((words) => words.join(" "));
  const property = fc.property(lines, (line) => {
    expect(commandsIn(line, dir)).toBeInstanceOf(Array);
    const quoted = commandsIn(`echo '${line.replaceAll("'", "'\\''")}'`, dir);
    expect(quoted.map(({ program }) => program)).toEqual(["echo"]);
  });
  fc.assert(property, { seed: 17, numRuns: 1000 });
});
