import { posix } from "node:path";
import { parsePatches } from "../src/git/diffs.ts";
import { linesOf } from "../src/git/run.ts";
import type { Scratch } from "../src/git/scratch.ts";

/** A real commit that renames `name`, and a tree made from its parent that uses the old name once more. */
interface Pair {
  readonly baseline: string;
  readonly renamed: string;
  readonly used: string;
  readonly name: string;
  readonly description: string;
}

interface Swap {
  readonly path: string;
  readonly line: string;
}

const CODE = "js jsx mjs cjs ts tsx py go rs java kt scala c h cc cpp hpp cs rb php swift dart ex exs lua"
  .split(" ")
  .map((extension) => `*.${extension}`);
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?!\s*define)|>>>|--)/;
const MAX_COMMITS = 3000;
const MAX_PER_COMMIT = 2;

/** Deliberately apart from the rules that are measured: a keyword, or a type and a bracket, around the name. */
function isDefinition(line: string, name: string): boolean {
  const keyword = String.raw`\b(?:def|defp|class|function|func|fn|fun|struct|enum|trait|interface|type|define|macro_rules!) +(?:\([^)]*\) *|self\.)?`;
  const start = "^(?:export |pub )?(?:const|var|let) +";
  const typed = String.raw`^(?:\s*(?:public|private|protected|internal|static) |\w)[\w<>\[\], *&:]*[ *&](?=\w+\()`;
  const constructorOrTypedef = String.raw`^\s*(?:public|private|protected) (?=\w+\()|^\} `;
  return new RegExp(String.raw`(?:${keyword}|${start}|${typed}|${constructorOrTypedef})${name}\b`).test(line);
}

/** The one word by which two lines differ. */
function swapped(before: string, after: string): string | undefined {
  const [old, now] = [before.split(/(\w+)/), after.split(/(\w+)/)];
  const differing = new Set(old.flatMap((token, index) => (token === now[index] ? [] : [`${token} ${now[index]}`])));
  const [only = ""] = differing;
  return old.length === now.length && differing.size === 1 && /^[A-Za-z_]\w\w+ \w+$/.test(only) ? only : undefined;
}

/** The lines in which a commit swaps one word for another, by those two words. */
function swapsIn(patch: string): Map<string, Swap[]> {
  const swaps = new Map<string, Swap[]>();
  for (const section of patch.split(/^(?=diff --git )/m)) {
    const path = /^--- a\/(.*)/m.exec(section)?.[1] ?? "";
    for (const { removed, added } of [...parsePatches(section).values()].flat()) {
      for (const [index, line] of removed.length === added.length ? removed.entries() : []) {
        const words = !COMMENT.test(line) && line.length < 300 && swapped(line, added[index] as string);
        if (words) swaps.set(words, [...(swaps.get(words) ?? []), { path, line }]);
      }
    }
  }
  return swaps;
}

/**
 * A rename changes one word in a definition and in a use of it, and leaves no such definition anywhere. The new use
 * is real code too: a copy of a file that used the name, or the same line once more if only the defining file did.
 */
export async function* renamePairs(scratch: Scratch, most: number): AsyncGenerator<Pair> {
  const { git, projectGit } = scratch;
  const commits = linesOf(await projectGit(["rev-list", "--no-merges", "--min-parents=1", `-${MAX_COMMITS}`, "HEAD"]));
  const env = { GIT_LITERAL_PATHSPECS: "0" };
  let count = 0;
  for (let start = 0; start < commits.length && count < most; start += 100) {
    const input = `${commits.slice(start, start + 100).join("\n")}\n`;
    const log = await git(["diff-tree", "--stdin", "-r", "-p", "-M", "-U0", "--full-index", "--", ...CODE], {
      input,
      env,
    });
    for (const patch of log.split(/^(?=[0-9a-f]{40}\ndiff )/m)) {
      const renamed = patch.slice(0, 40);
      const limit = Math.min(most, count + MAX_PER_COMMIT);
      for (const [words, swaps] of swapsIn(patch)) {
        if (count >= limit) break;
        const name = words.split(" ")[0] as string;
        const definition = swaps.find(({ line }) => isDefinition(line, name));
        const isUse = ({ line }: Swap): boolean =>
          !isDefinition(line, name) && new RegExp(`\\b${name}\\b`).test(line.replace(/(["'`]).*?\1|\/\/.*|#.*/g, ""));
        const uses = swaps.filter(isUse);
        const defining = swaps.filter(({ line }) => isDefinition(line, name)).map(({ path }) => path);
        const use = uses.find(({ path }) => !defining.includes(path)) ?? uses[0];
        if (!definition || !use) continue;
        const left = await git(["grep", "-hw", name, renamed, "--", ...CODE], { env, mayDiffer: true });
        if (linesOf(left).some((line) => isDefinition(line, name))) continue;

        const baseline = (await git(["rev-parse", `${renamed}^`])).trim();
        const text = await git(["cat-file", "blob", `${baseline}:${use.path}`]);
        const { dir, base } = posix.parse(use.path);
        const used = defining.includes(use.path)
          ? await withFile(
              scratch,
              baseline,
              use.path,
              text.replace(`\n${use.line}\n`, (line) => line + line.slice(1)),
            )
          : await withFile(scratch, baseline, posix.join(dir, `new_${base}`), text);
        count++;
        const description = `${definition.path}: ${definition.line.trim()} / ${use.path}: ${use.line.trim()}`;
        yield { baseline, renamed, used, name, description: `${words} / ${description}` };
      }
    }
  }
}

function withFile(scratch: Scratch, tree: string, path: string, text: string): Promise<string> {
  const { git } = scratch;
  return scratch.withIndex(async (index) => {
    const env = { GIT_INDEX_FILE: index };
    const blob = (await git(["hash-object", "-w", "--stdin"], { input: text })).trim();
    await git(["read-tree", tree], { env });
    await git(["update-index", "--add", "--cacheinfo", `100644,${blob},${path}`], { env });
    return (await git(["write-tree", "--missing-ok"], { env })).trim();
  });
}
