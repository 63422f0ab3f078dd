import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { BIN, ROOT } from "../support/sandbox.ts";
import { block, byHand, project, SOON, titlesOf } from "./project.ts";

test("kill -9 at any point loses no acknowledged insight, tears none and delivers none twice", async () => {
  const p = project();
  const tree = p.box.worktree(p.root, "topic");
  const script = `
    import { writeSync } from "node:fs";
    import { Khala } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/index.js")))};
    const khala = new Khala();
    for (let n = 0; ; n++) {
      writeSync(1, "shared " + khala.as("writer").share({ title: process.argv[1] + " " + n, body: "Whole." }).id + "\\n");
      for (const { id } of khala.as("reader").news().insights) writeSync(1, "given " + id + "\\n");
    }`;
  let output = "";
  for (let round = 0; round < 16; round++) {
    byHand(tree, "insights.md", block(`By hand ${round}`, "Whole."));
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, `Round ${round}`], {
      cwd: p.root,
      env: p.box.env,
    });
    child.stdout.on("data", (data) => (output += data));
    const closed = once(child, "close");
    await Promise.race([once(child.stdout, "data"), closed]);
    await sleep(round * 3);
    child.kill("SIGKILL");
    expect(await closed).toEqual([null, "SIGKILL"]);
  }
  const ids = (verb) => output.match(new RegExp(`(?<=^${verb} )\\w+`, "gm")) ?? [];
  const given = [...ids("given"), ...p.news().insights.map(({ id }) => id)];
  const { insights, unreadable } = p.json("insights");
  expect(insights.map(({ id }) => id)).toEqual(expect.arrayContaining(ids("shared")));
  expect(new Set(insights.map(({ body }) => body))).toEqual(new Set(["Whole."]));
  expect([unreadable, p.json("stream", "--all").unreadable]).toEqual([[], []]);
  expect(new Set(given).size).toBe(given.length);
  // A kill while the lock file is still empty keeps the others out for a while.
  await expect.poll(() => p.titles().filter((title) => title.startsWith("By hand")).length, SOON).toBe(16);
  expect(readFileSync(p.insights, "utf8").match(/By hand/g)).toHaveLength(16);
});

test("a purge that is killed halfway leaves the store readable, and the next one finishes it", async () => {
  const p = project();
  p.share("Kept");
  p.share("Zebra");
  const child = p.box.start(p.root, ["purge", "--matching", "Zebra", "--yes"]);
  const closed = once(child, "close");
  await expect.poll(() => readFileSync(p.insights, "utf8"), { ...SOON, interval: 5 }).not.toContain("Zebra");
  child.kill("SIGKILL");
  await closed;
  expect([p.titles(), p.json("restore").restored]).toEqual([["Kept"], { insights: 0, stream: 0 }]);
  p.json("purge", "--matching", "Zebra", "--yes");
  expect(p.holders("Zebra")).toEqual([]);
});

test("a write that fits only in part is an error, and leaves no part behind", () => {
  const p = project();
  p.share("Before");
  // The shell counts in blocks of 512 bytes.
  const command = [
    "-c",
    'ulimit -f 1; exec "$@"',
    "sh",
    process.execPath,
    BIN,
    "share",
    "Cut",
    "한".repeat(600),
    "--as",
    "writer",
  ];
  const size = statSync(p.insights).size;
  const result = spawnSync("sh", command, { cwd: p.root, env: p.box.env, encoding: "utf8" });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/Could not write .* bytes fit/) });
  expect(statSync(p.insights).size).toBe(size);
  p.share("After");
  expect(titlesOf(p.news())).toEqual(["Before", "After"]);
});

test("on a full disk the writer gets an error, and entries and session state stay whole", (context) => {
  const p = project();
  const disk = p.box.folder("disk");
  const onSmallDisk = (script) =>
    spawnSync(
      "unshare",
      ["-Urm", "sh", "-ec", `mount -t tmpfs -o size=1m none "$0"; ${script}`, disk, process.execPath, BIN],
      {
        env: p.box.env,
        encoding: "utf8",
      },
    );
  if (onSmallDisk("true").status !== 0) context.skip("this system does not let a user mount a small disk");
  const { stdout, stderr, status } = onSmallDisk(`
    node=$1 bin=$2; khala() { "$node" "$bin" "$@"; }
    cd "$0"; git init -q; khala join reader >&2
    khala share Read Body --as writer >&2; khala news --as reader >&2; khala share Unread Body --as writer >&2
    cat /dev/zero > ballast || true
    n=0; while khala share "Filler $n" "${"한".repeat(600)}" --as writer >&2; do n=$((n+1)); done
    khala join reader2 >&2 || true; khala leave --as nobody >&2 || true; khala auto on >&2 || true
    rm ballast; khala share After Body --as writer >&2
    echo $n; khala insights --json; khala news --as reader --json; find .git/khala -name '*.json*' -size 0`);
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Could not write to .*insights\.md/);
  const [fillers, all, news, ...empty] = stdout.trim().split("\n");
  const titles = ["Unread", ...Array.from({ length: Number(fillers) }, (_, n) => `Filler ${n}`), "After"];
  expect([titlesOf(JSON.parse(all)), JSON.parse(all).unreadable]).toEqual([["Read", ...titles], []]);
  expect([titlesOf(JSON.parse(news)), empty]).toEqual([titles, []]);
});
