import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "rolldown";
import { expect, onTestFinished, test, vi } from "vitest";
import { Lock } from "../../src/store/lock.ts";
import { sandbox } from "../support/fixture.ts";

const newPath = () => join(sandbox().folder("state"), "locks", "job");

/** Runs `code` in another process, with `Lock` and `path` at hand. */
async function child(path, code) {
  const file = join(dirname(dirname(path)), "lock.cjs");
  await build({ input: "src/store/lock.ts", platform: "node", output: { file, format: "cjs" } });
  const script = `const { Lock } = require(process.argv[1]), fs = require("fs"), path = process.argv[2]; ${code}`;
  return () => {
    const started = spawn(process.execPath, ["-e", script, file, path], { stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => void started.kill("SIGKILL"));
    return started;
  };
}

test("a lock has one holder at a time, and a replaced holder can neither renew nor release it", () => {
  const path = newPath();
  const first = Lock.take(path);
  expect(Lock.take(path)).toBeUndefined();
  first.release();
  expect([first.renew(), Lock.holder(path)]).toEqual([false, undefined]);
  const second = Lock.take(path);
  first.release();
  expect([first.held, first.renew(), second.held, Lock.holder(path)]).toEqual([false, false, true, process.pid]);
  expect(readdirSync(dirname(path))).toEqual(["job-2"]);
});

test("racing processes never hold it together", async () => {
  const path = newPath();
  const start = await child(
    path,
    `for (let won = 0; won < 40; ) {
      const lock = Lock.take(path);
      if (!lock) continue;
      fs.appendFileSync(path + ".log", "(");
      fs.appendFileSync(path + ".log", ")");
      lock.release();
      won++;
    }`,
  );
  await Promise.all([start(), start(), start()].map((racer) => once(racer, "exit")));
  expect(readFileSync(`${path}.log`, "utf8")).toBe("()".repeat(120));
});

test("a killed holder is replaced at once", async () => {
  const path = newPath();
  const holder = (await child(path, `Lock.take(path); console.log("held"); process.stdin.resume();`))();
  await once(holder.stdout, "data");
  expect([Lock.take(path), Lock.holder(path)]).toEqual([undefined, holder.pid]);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  expect(Lock.take(path)?.held).toBe(true);
});

test.for([-3, 3])("setting the clock by %i hours neither ends a lock nor prolongs it", async (hours) => {
  const [lasting, brief] = [newPath(), newPath()];
  Lock.take(lasting);
  const frozen = Lock.take(brief, 20);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await sleep(40);
  expect([Lock.take(lasting), Lock.take(brief)?.held, frozen.renew()]).toEqual([undefined, true, false]);
});

test("a holder in another container is believed only while its file is fresh", () => {
  const path = newPath();
  Lock.take(path);
  writeFileSync(`${path}-1`, JSON.stringify({ pid: 1, space: "elsewhere", expiresMs: 600_000, renewedAt: 0 }));
  expect(Lock.take(path)).toBeUndefined();
  const minuteAgo = new Date(Date.now() - 60_000);
  utimesSync(`${path}-1`, minuteAgo, minuteAgo);
  expect(Lock.take(path)?.held).toBe(true);
});

test("a holder whose folder was deleted does not share the lock with the next one", () => {
  const path = newPath();
  const first = Lock.take(path);
  rmSync(dirname(path), { recursive: true });
  expect([Lock.take(path).held, first.held]).toEqual([true, false]);
});
