import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { bytesIn } from "./bytes.ts";
import { compared } from "./compared.ts";
import { session } from "./sessions.ts";

test("a large file that grows is kept twice at most", async () => {
  const { a, box, home, findings, keepScans } = compared();
  keepScans();
  box.write(a, { "data.bin": randomBytes(1 << 20) });
  for (let round = 0; round < 6; round++) {
    appendFileSync(join(a, "data.bin"), "more");
    await findings();
  }
  expect(bytesIn(home)).toBeLessThan(2.5 * (1 << 20));
});

test("the hourly sweep drops old copies and keeps the latest two", async () => {
  const { a, b, git, edit, home, compare, keepScans } = compared();
  keepScans();
  edit(b, 5, "b");
  const ids = [];
  for (const text of ["first", "second", "third"]) {
    edit(a, 5, text);
    ids.push(git(a, "hash-object", "app.txt"));
    await compare();
  }
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  // Without a process, a session that is silent for an hour is gone.
  session(a, "lead");
  expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  const isStored = (id) => existsSync(join(home, "scratch/objects", id.replace(/^../, "$&/")));
  expect(ids.map(isStored)).toEqual([false, true, true]);
});

test("no conflict is missed while git gc runs", async () => {
  const { a, b, box, main, edit, git, commit, compare, keepScans } = compared();
  keepScans();
  edit(b, 5, "b");
  commit(b);
  for (let round = 0; round < 8; round++) {
    // The snapshot borrows this version from the project, where nothing refers to it.
    edit(a, 5, `a ${round}`);
    git(a, "hash-object", "-w", "app.txt");
    edit(b, 30, `b ${round}`);
    commit(b);
    const pruned = once(spawn("git", ["gc", "-q", "--prune=now"], { cwd: main, env: box.env }), "exit");
    for (const _ of [1, 2]) expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
    await pruned;
    edit(b, 32, `b ${round}`);
    expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  }
});
