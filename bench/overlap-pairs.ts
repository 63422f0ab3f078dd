import { readFileSync } from "node:fs";
import { Khala } from "../src/index.ts";
import type { Sandbox } from "../test/support/sandbox.ts";

type Edit = [start: number, removed: number, added: number[]];

/** Each distinct line is a number, and 0 is a line that occurs nowhere else. */
export interface Task {
  task: string;
  base: Record<string, number[]>;
  changes: Record<string, Record<string, Edit[]>>;
  pairs: [first: number, second: number, conflicts: boolean][];
}

export function filesOf({ base }: Task, change: Record<string, Edit[]> = {}): Record<string, string> {
  const files = Object.entries(base).map(([name, numbers]) => {
    const lines = numbers.map((number, index) => (number ? `line ${number}\n` : `only in ${name} at ${index}\n`));
    for (const [start, removed, added] of (change[name] ?? []).toReversed()) {
      lines.splice(start, removed, ...added.map((number) => `line ${number}\n`));
    }
    return [name, lines.join("")];
  });
  return Object.fromEntries(files.filter(([name = "", text]) => text || name in change));
}

/** Lays each pair out as uncommitted edits in two worktrees, then asks the built command and reads both sessions' news. */
export async function measurePairs(box: Sandbox, file: string): Promise<void> {
  const tasks: Task[] = JSON.parse(readFileSync(file, "utf8"));
  const results: { conflicts: boolean; listed: boolean; warned: boolean[]; sameFile: boolean }[] = [];
  for (const [number, task] of tasks.entries()) {
    const main = box.repo(`task-${number}`, { "README.md": "A project\n", ...filesOf(task) });
    const sides = ["a", "b"].map((name) => {
      const checkout = box.worktree(main, `${name}-${number}`);
      box.json(checkout, "join", name);
      return { checkout, writer: new Khala(checkout).as(name) };
    });
    for (const [first, second, conflicts] of task.pairs) {
      const changes = [first, second].map((id) => task.changes[id] ?? {});
      for (const [index, { checkout }] of sides.entries()) box.write(checkout, filesOf(task, changes[index]));
      const listed = box.json(main, "overlaps").overlaps.some(({ conflict }: { conflict: boolean }) => conflict);
      const warned = sides.map(({ writer }) => writer.news().text.includes("Merge conflict ahead"));
      const sameFile = Object.keys(changes[0] ?? {}).some((name) => changes[1]?.[name]);
      results.push({ conflicts, listed, warned, sameFile });
      if ([listed, ...warned].some((said) => said !== conflicts)) console.log(`Wrong: ${task.task} ${first} ${second}`);

      // The sessions must see the conflict go, or the next pair's could pass for the same one.
      for (const { checkout } of sides) {
        box.git(checkout, "reset", "--hard");
        box.git(checkout, "clean", "-fd");
      }
      await new Khala(main).overlaps();
      for (const { writer } of sides) writer.news();
    }
  }

  const score = (says: (result: (typeof results)[number]) => boolean): object => {
    const share = (label: boolean): string => {
      const pairs = results.filter(({ conflicts }) => conflicts === label);
      return `${pairs.filter(says).length} of ${pairs.length}`;
    };
    return { "conflicts found": share(true), "false alarms": share(false) };
  };
  console.table({
    "khala overlaps": score(({ listed }) => listed),
    "warnings to the sessions": score(({ conflicts, warned }) =>
      conflicts ? warned.every(Boolean) : warned.some(Boolean),
    ),
    "a warning for any shared file": score(({ sameFile }) => sameFile),
  });
}
