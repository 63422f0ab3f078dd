import { join } from "node:path";
import { findBreaks } from "../../../src/collisions/breaks/find.ts";
import { openScratch } from "../../../src/git/scratch.ts";
import { sandbox } from "../../support/fixture.ts";

/** Null deletes a file. */
export type Files = Record<string, string | null>;

/** Lines that keep two changes to a file apart. */
export const GAP = "\n\n\n\n";

/** Real trees for a baseline and for changes to it. */
export async function treesOf(base: Files, ...changes: Files[]) {
  const box = sandbox();
  const folder = box.folder("project");
  box.git(folder, "init", "-q");
  const scratch = await openScratch(join(folder, ".git/overlap"), folder);
  const commits = [base, ...changes.map((change) => ({ ...base, ...change }))].map((files, index) => {
    const entries = Object.entries(files).map(([path, text]) =>
      text === null ? "" : `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
    );
    return `commit refs/heads/${index}\ncommitter a <a> 1 +0000\ndata 0\n${entries.join("")}\n`;
  });
  await scratch.git(["fast-import", "--quiet"], { input: commits.join("") });
  const ids = await scratch.git(["rev-parse", ...commits.map((_, index) => `${index}^{tree}`)]);
  const [baseline, ...trees] = ids.trim().split("\n");
  return { scratch, sides: trees.map((tree) => ({ baseline, tree })) };
}

/** Each break as "old: renames a.py:1 to new / uses b.py:2". `merged` changes the baseline into a resolution. */
export async function breaksOf(base: Files, ours: Files, theirs: Files, merged?: Files) {
  const { scratch, sides } = await treesOf(base, ours, theirs, merged ?? {});
  const breaks = await findBreaks(scratch, sides[0], sides[1], merged && sides[2].tree);
  return breaks.map(({ name, parts }) => {
    const texts = parts.map(({ does, path, lines, to }) =>
      [does, [path, ...lines.map(([first]) => first)].join(":"), ...(to ? ["to", to] : [])].join(" "),
    );
    return `${name}: ${texts.join(" / ")}`;
  });
}
