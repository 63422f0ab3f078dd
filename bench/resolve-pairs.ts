import { readFileSync } from "node:fs";
import { join } from "node:path";
import { removeResolutions } from "../src/collisions/resolve/store.ts";
import { Khala } from "../src/index.ts";
import type { Sandbox } from "../test/support/sandbox.ts";
import { filesOf, type Task } from "./overlap-pairs.ts";

type Files = Record<string, string>;

/** With a line of the resolver's own between the two sides, so that no merge of git's gives the same. */
function settle(text: string): string {
  return text.replace(/^<{7} .*\n([\s\S]*?)^\|{7} [\s\S]*?^={7}\n([\s\S]*?)^>{7} .*\n/gm, "$1settled\n$2");
}

/** The lines of a file that neither change comes within four lines of, nearest first, and that occur once in every version. */
function quietLines(task: Task, changes: Task["changes"][string][], name: string, versions: string[]): string[] {
  const edits = changes.flatMap((change) => change[name] ?? []);
  const distance = (index: number): number =>
    Math.min(...edits.map(([start, removed]) => Math.max(start - index, index - start - removed)));
  return (filesOf(task)[name] ?? "")
    .split("\n")
    .map((line, index) => ({ line: `\n${line}\n`, distance: distance(index) }))
    .filter(({ line, distance }) => distance > 4 && versions.every((text) => text.split(line).length === 2))
    .sort((a, b) => a.distance - b.distance)
    .map(({ line }) => line);
}

/** Resolves each conflicting pair, edits both sides further, and lands the two by a merge and by a squash. */
export async function measureLandings(box: Sandbox, file: string): Promise<void> {
  Object.assign(process.env, box.env);
  const tasks: Task[] = JSON.parse(readFileSync(file, "utf8"));
  const counts = { pairs: 0, "edited further in a conflicted file": 0, "exact by merge": 0, "exact by squash": 0 };
  for (const [number, task] of tasks.entries()) {
    const base = { "README.md": "A project\n", ...filesOf(task) };
    const main = box.repo(`task-${number}`, base);
    const start = box.git(main, "rev-parse", "HEAD");
    const checkouts = ["a", "b"].map((name) => box.worktree(main, `${name}-${number}`)) as [string, string];
    const [, resolver] = checkouts.map((checkout, index) => {
      const khala = new Khala(checkout);
      return khala.as(khala.join(`side-${index}`).session);
    });
    for (const [first, second] of task.pairs.filter(([, , conflicts]) => conflicts)) {
      const changes = [first, second].map((id) => task.changes[id] ?? {});
      const sides = changes.map((change) => filesOf(task, change));
      for (const [index, checkout] of checkouts.entries()) box.write(checkout, sides[index] as Files);
      const { folder = "", conflicts = [] } = (await resolver?.resolve()) ?? {};
      const expected: Files = { "mended.txt": "new in the copy\n" };
      for (const name of box.git(folder, "ls-files").split("\n")) {
        expected[name] = settle(readFileSync(join(folder, name), "utf8"));
      }
      box.write(folder, expected);
      await resolver?.resolve({ done: true });

      let isEditedNearby = false;
      for (const [index, checkout] of checkouts.entries()) {
        const later: Files = { [`later-${index}.txt`]: "a further file\n" };
        Object.assign(expected, later);
        for (const name of conflicts) {
          const [own = "", resolved = ""] = [sides[index]?.[name], expected[name]];
          const lines = quietLines(task, changes, name, [own, resolved]);
          // Lines that adjoin would be a new conflict.
          const line = lines.find((each) => !new RegExp(`later.*${each}|${each}later`).test(resolved));
          if (!line) continue;
          later[name] = own.replace(line, `\nlater by ${index}\n`);
          expected[name] = resolved.replace(line, `\nlater by ${index}\n`);
          isEditedNearby = true;
        }
        box.write(checkout, later);
        box.git(checkout, "add", "-A");
        box.git(checkout, "commit", "-qm", "Work");
      }
      const isExact = async (checkout: string, ref: string): Promise<boolean> => {
        const { conflicts } = await new Khala(checkout).merge(ref);
        const names = box.git(checkout, "ls-files").split("\n");
        const isRight = (name: string): boolean => readFileSync(join(checkout, name), "utf8") === expected[name];
        const isStaged = conflicts.length === 0 && box.git(checkout, "diff", "--name-only") === "";
        const exact = isStaged && names.length === Object.keys(expected).length && names.every(isRight);
        if (!exact)
          console.log(`${task.task} ${first} ${second}, ${ref}: ${conflicts.length > 0 ? "markers" : "WRONG"}`);
        box.git(checkout, "merge", "--abort");
        return exact;
      };
      box.git(main, "merge", `b-${number}`);
      counts["exact by merge"] += Number(await isExact(main, `a-${number}`));
      box.git(main, "reset", "--hard", start);
      box.git(main, "merge", "--squash", `b-${number}`);
      box.git(main, "commit", "-qm", "Squashed");
      box.git(checkouts[1], "reset", "--hard", start);
      counts["exact by squash"] += Number(await isExact(checkouts[0], "main"));
      counts["edited further in a conflicted file"] += Number(isEditedNearby);
      counts.pairs++;
      for (const checkout of [main, checkouts[0]]) box.git(checkout, "reset", "--hard", start);
      // The next pair may have a conflict in common with this one, and must be asked about it too.
      removeResolutions(new Khala(main).project.place);
    }
  }
  console.table(counts);
}
