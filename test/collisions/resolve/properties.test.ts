import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { project, read, settle } from "./project.ts";

afterEach(() => vi.unstubAllEnvs());

// A file is a row of slots with fixed lines between them. A session fills a slot with lines that are its alone, so the
// right merge is known: each slot holds the lines that any session has there now, and the resolvers' notes are kept.

const SLOTS = 3;
const NAMES = ["auth", "db", "cart"];
const RUNS = Number(process.env.KHALA_PROPERTY_RUNS ?? 3);

type Slots = string[][];

const empty = (): Slots => Array.from({ length: SLOTS }, () => []);
const fence = (slot: number) => [1, 2, 3, 4].map((line) => `fence ${slot}.${line}\n`).join("");
const textOf = (slots: Slots) =>
  slots.map((lines, slot) => fence(slot) + (lines.join("") || `base ${slot}\n`)).join("") + fence(SLOTS);
const slotsOf = (text: string) =>
  text
    .split(/(?:fence .*\n)+/)
    .slice(1, -1)
    .map((part) => part.match(/.*\n/g).sort());

const who = fc.nat(NAMES.length - 1);
/** Which of a command's steps kills it, as a share of about how many it has. */
const kill = fc.option(fc.nat(99), { freq: 3 });
const change = fc.record({
  who,
  slot: fc.nat(SLOTS - 1),
  does: fc.constantFrom("fill", "fill", "tweak", "undo"),
  commits: fc.boolean(),
});
const story = fc.record({
  first: fc.array(fc.nat(SLOTS - 1), { minLength: 3, maxLength: 3 }),
  rounds: fc.array(
    fc.record({ changes: fc.array(change, { maxLength: 3 }), who, kills: fc.tuple(kill, kill), notes: fc.boolean() }),
    { minLength: 2, maxLength: 4 },
  ),
  late: fc.array(change, { maxLength: 2 }),
  order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
  landings: fc.array(fc.record({ squashes: fc.boolean(), kill }), { minLength: 3, maxLength: 3 }),
});

test("three sessions that edit, resolve, are killed and land get no wrong tree and lose no edit", {
  timeout: RUNS * 120_000,
}, async () => {
  let applied = 0;
  const play = async ({ first, rounds, late, order, landings }) => {
    const { a, auth, b, box, commit, db, git, main, member, merge } = project({ "app.txt": textOf(empty()) });
    const checkouts = [a, b, box.worktree(main, "c")];
    const sessions = [auth, db, member(checkouts[2], "cart")];
    const work = NAMES.map(empty);
    let serial = 0;
    const apply = ({ who, slot, does, commits }) => {
      const line = () => `${NAMES[who]} ${serial++}\n`;
      const old = work[who][slot];
      work[who][slot] =
        does === "undo" ? [] : does === "tweak" && old.length > 0 ? old.with(1, line()) : [line(), line(), line()];
      box.write(checkouts[who], { "app.txt": textOf(work[who]) });
      if (commits && git(checkouts[who], "status", "--porcelain")) commit(checkouts[who]);
    };
    const runKilled = (cwd: string, args: string[], share: number, steps: number) => {
      const env = {
        KILL_AT: `${1 + Math.floor((share * steps) / 100)}`,
        NODE_OPTIONS: `--require "${join(import.meta.dirname, "kill-at.cjs")}"`,
      };
      box.khala(cwd, args, { env });
    };

    apply({ who: 0, slot: first[1], does: "fill" });
    for (const [who, slot] of first.entries()) apply({ who, slot, does: "fill" });
    for (const { changes, who, kills, notes } of rounds) {
      for (const each of changes) apply(each);
      const [session, checkout, as] = [sessions[who], checkouts[who], ["--as", NAMES[who]]];
      if (work.every((slots, index) => index === who || slots.flat().length === 0)) continue;
      if (kills[0] !== null) runKilled(checkout, ["resolve", ...as], kills[0], 170);
      const { folder } = await session.resolve();
      const settled = settle(read(folder));
      box.write(folder, { "app.txt": settled, ...(notes && { [`note-${serial++}.txt`]: "a repair\n" }) });
      if (kills[1] !== null) runKilled(checkout, ["resolve", "--done", ...as], kills[1], 50);
      // After a kill, either the copy is still open and whole, or what it held is recorded.
      const again = await session
        .resolve({ done: true })
        .catch((error) => expect(error.message).toContain("No copy is open"));
      if (!again) expect(kills[1]).not.toBeNull();
      await session.resolve({ abort: true });
      expect(read(checkout)).toBe(textOf(work[who]));
      const partner = NAMES.filter((name, index) => index !== who && settled.includes(`${name} `));
      if (partner.length === 1) {
        expect(read((await session.resolve({ session: partner[0] })).folder)).not.toContain("<<<<<<<");
        await session.resolve({ abort: true });
      }
    }
    for (const each of late) apply(each);

    const landed = empty();
    for (const [step, who] of order.entries()) {
      const [branch, { squashes, kill }] = ["abc"[who], landings[step]];
      if (git(checkouts[who], "status", "--porcelain")) commit(checkouts[who]);
      if (work[who].flat().length === 0) continue;
      for (const [slot, lines] of work[who].entries()) landed[slot].push(...lines);
      if (squashes) box.git(main, "-c", "alias.try=!git merge --squash $1 || true #", "try", branch);
      else if (kill !== null) runKilled(main, ["merge", branch], kill, 55);
      const hasStopped = squashes || existsSync(join(main, ".git/MERGE_HEAD"));
      const { resolved, conflicts } = await merge(hasStopped ? undefined : branch);
      if (resolved.includes("app.txt")) applied++;
      expect(read(main).includes("<<<<<<<")).toBe(conflicts.includes("app.txt"));
      const bothSides = read(main)
        .replace(/^\|{7} [\s\S]*?^={7}\n/gm, "")
        .replace(/^[<=>]{7}.*\n/gm, "");
      expect(slotsOf(bothSides)).toEqual(slotsOf(textOf(landed)));
      box.write(main, { "app.txt": bothSides });
      commit(main);
    }
  };
  await fc.assert(fc.asyncProperty(story, play), {
    seed: Number(process.env.KHALA_PROPERTY_SEED ?? 15),
    numRuns: RUNS,
    endOnFailure: true,
  });
  expect(applied).toBeGreaterThan(0);
});
