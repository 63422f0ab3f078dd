import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { isRunning } from "../../src/store/process.ts";
import { sandbox } from "../support/fixture.ts";
import { Actor } from "./actor.ts";

// A long run: SOAK_ROUNDS=200 SOAK_SEED=7 npx vitest run test/soak
const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 10);
const SEED = Number(process.env.SOAK_SEED ?? 1);
const SESSIONS = 50;
const WORKTREES = 8;

const weighted = (weights) => fc.constantFrom(...Object.entries(weights).flatMap(([name, n]) => Array(n).fill(name)));
const ACTION = weighted({
  step: 12,
  rest: 8,
  share: 5,
  replace: 2,
  retract: 1,
  compact: 1,
  clear: 1,
  die: 1,
  crash: 1,
});
const ROUND = fc.record({
  rewrite: fc.constantFrom("crlf", "lf", "insert", "reverse", "away"),
  moves: fc.array(fc.tuple(ACTION, fc.nat()), { minLength: SESSIONS, maxLength: SESSIONS }),
});

test(`${SESSIONS} sessions in ${WORKTREES} worktrees, ${ROUNDS} rounds from seed ${SEED}`, {
  timeout: 120_000 + ROUNDS * 30_000,
}, async () => {
  const box = sandbox();
  const root = box.repo();
  const checkouts = [root, ...Array.from({ length: WORKTREES - 1 }, (_, n) => box.worktree(root, `branch-${n}`))];
  const actors = Array.from({ length: SESSIONS }, (_, n) => new Actor(box, checkouts[n % WORKTREES], `s${n}`));
  const servers = () => actors.flatMap((actor) => actor.servers).filter(isRunning);
  onTestFinished(async () => {
    await Promise.all(actors.map((actor) => actor.kill()));
    for (const { pid } of servers()) process.kill(pid, "SIGKILL");
  });
  const file = join(root, ".khala/insights.md");
  const acknowledged = [];
  const withdrawn = new Set();
  let count = 0;

  function acknowledge(id, author) {
    acknowledged.push(id);
    for (const actor of actors) if (actor !== author) actor.owed.add(id);
  }

  async function share(actor, links = {}) {
    const done = await actor.share({ title: `Finding${count++}x`, body: `Detail${count}y.`, ...links });
    if (done?.id) acknowledge(done.id, actor);
    if (done && (links.replaces || links.retracts)) withdrawn.add(links.replaces ?? links.retracts);
  }

  async function move(actor, [action, pick]) {
    if (!actor.isAlive) {
      await expect.poll(() => isRunning(actor.servers.at(-1)), { timeout: 60_000 }).toBe(false);
      await actor.start();
      return actor.hook("UserPromptSubmit", { prompt: "continue" });
    }
    const target = [...actor.believed][pick % actor.believed.size];
    if (action === "step") await actor.step();
    if (action === "share") await share(actor);
    if (action === "replace" && target) await share(actor, { replaces: target });
    if (action === "retract" && target) await share(actor, { retracts: target });
    if (["compact", "clear", "die", "crash"].includes(action)) await actor.endTurn();
    if (action === "compact") await actor.hook("SessionStart", { source: "compact" });
    if (action === "clear") await actor.clear();
    if (action === "die" || action === "crash") await actor.kill({ serverToo: action === "crash" });
  }

  /** In place, as most editors do, so readers also meet the file half written. */
  async function rewrite(kind) {
    const text = readFileSync(file, "utf8");
    const reading = Promise.all(actors.filter((actor, n) => actor.isAlive && n % 5 === 0).map((actor) => actor.step()));
    if (kind === "crlf") writeFileSync(file, text.replace(/\r?\n/g, "\r\n"));
    if (kind === "lf") writeFileSync(file, text.replaceAll("\r\n", "\n"));
    if (kind === "reverse")
      writeFileSync(
        file,
        text
          .split(/(?=^### )/m)
          .reverse()
          .join(""),
      );
    if (kind === "insert") {
      const id = `hand${String(count++).padStart(4, "0")}`;
      writeFileSync(
        file,
        `### [10:00] human — Note ${id}\n\nBy hand.\n\n<!-- khala {"id":"${id}"} -->\n\n---\n${text}`,
      );
      acknowledge(id);
    }
    if (kind === "away") renameSync(file, `${file}.away`);
    await reading;
    if (kind === "away") renameSync(`${file}.away`, file);
  }

  await Promise.all(
    actors.map(async (actor) => {
      await actor.start();
      await actor.hook("UserPromptExpansion", { command_name: "khala:khala", command_args: actor.name });
    }),
  );
  await share(actors[0]);
  for (const round of fc.sample(ROUND, { seed: SEED, numRuns: ROUNDS, unbiased: true })) {
    await Promise.all(actors.map((actor, n) => move(actor, round.moves[n])));
    await rewrite(round.rewrite);
  }
  await Promise.all(actors.map((actor) => move(actor, ["rest", 0])));
  for (const actor of actors) while (await actor.step());

  expect(Math.min(acknowledged.length - withdrawn.size, withdrawn.size)).toBeGreaterThan(ROUNDS);
  const stored = readFileSync(file, "utf8");
  expect(
    acknowledged.filter((id) => stored.split(`{"id":"${id}"`).length !== 2),
    "not stored once",
  ).toEqual([]);
  for (const { name, owed, received, asNews, believed } of actors) {
    expect(
      [...owed].filter((id) => !withdrawn.has(id) && !received.has(id)),
      `${name} missed`,
    ).toEqual([]);
    expect(
      [...asNews].filter(([, times]) => times > 1),
      `${name} got again`,
    ).toEqual([]);
    expect(
      [...believed].filter((id) => withdrawn.has(id)),
      `${name} still believes`,
    ).toEqual([]);
  }
  expect(
    box
      .json(root, "status")
      .sessions.map(({ name }) => name)
      .sort(),
  ).toEqual(actors.map(({ name }) => name).sort());

  await Promise.all(actors.map((actor) => actor.kill()));
  await expect.poll(servers, { timeout: 60_000 }).toEqual([]);
});
