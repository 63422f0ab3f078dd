import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Khala } from "../../src/index.ts";
import { Agent, filler, PROCESS_KINDS, project } from "../support/agents.ts";

afterEach(() => vi.useRealTimers());
const presences = (khala) => khala.sessions().map(({ name, presence }) => `${name} ${presence}`);

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("joining registers the session, and briefs it on insights, siblings and the stream", () => {
    const { agent, share, khala, messages, stored } = project();
    agent("ui");
    share("Amounts are cents");
    khala.as("db").log("Migration 0042 applied");
    const { context, notice } = agent("auth bob's login page", { spawned }).joined;
    expect(messages()).toContain("ui: Session joined. Working on: (not stated yet)");
    expect(messages().at(-1)).toBe("auth: Session joined. Working on: bob's login page");
    for (const part of [
      '"auth"',
      "> Amounts are cents",
      "ui (active; branch main): no task stated",
      "Migration 0042",
      "`task`",
    ]) {
      expect(context).toContain(part);
    }
    expect(notice).toBe("Khala: joined as auth, 1 insight so far.");
    expect(stored(".gitignore")).toBe("*\n");
  });

  test("a session that has not joined gets nothing and writes nothing", async () => {
    const { agent, root } = project();
    const stranger = agent(undefined, { spawned });
    expect([stranger.prompt(), stranger.step({ edited: ["package.json"] }), stranger.clear("next")]).toEqual([
      {},
      {},
      {},
    ]);
    expect(await stranger.tool("share", { message: "Hello" })).toEqual({
      isError: true,
      text: expect.stringContaining("not joined"),
    });
    expect([".khala", ".git/khala"].filter((path) => existsSync(join(root, path)))).toEqual([]);
  });

  test("a live name gets a suffix, and is free again once its holder leaves", () => {
    const { agent } = project();
    const first = agent("auth", { spawned });
    expect(agent("Auth", { spawned }).joined.notice).toContain('this one is "Auth-2"');
    expect(first.command("leave").notice).toContain("auth has left");
    expect(agent("auth", { spawned }).joined.notice).toContain("joined as auth,");
  });

  test("the name and unread news outlast a clear and a compaction", () => {
    const { agent, share, byHand, khala } = project();
    byHand(filler(300));
    const auth = agent("auth topic5x", { spawned });
    for (const restart of [() => auth.clear("after-clear"), () => auth.send({ kind: "compacted" })]) {
      const { id } = share(`Unread ${Math.random()}`);
      const { context } = restart();
      expect(context).toMatch(new RegExp(`"auth". This is a fresh briefing[\\s\\S]*Insights:\\n\\[${id}\\]`));
      expect(auth.step()).toEqual({});
    }
    expect(presences(khala)).toEqual(["auth idle"]);
  });

  test("unread news that finds no room in a briefing follows it", () => {
    const { agent, share } = project();
    const auth = agent("auth", { spawned });
    const bodies = Array.from({ length: 20 }, (_, n) => `Body${n} ${"x ".repeat(280)}end`);
    for (const body of bodies) share("Long", body);
    const all = [auth.clear("next"), auth.step(), auth.step(), auth.step()].map(({ context }) => context).join();
    expect(bodies.map((body) => all.split(body).length - 1)).toEqual(bodies.map(() => 1));
  });

  test("a briefing that the host would drop waits for the next event", () => {
    const auth = project().agent("auth", { spawned });
    expect(auth.send({ kind: "compacted", silent: true })).toEqual({});
    expect(auth.prompt().context).toContain("fresh briefing");
  });

  test("a resumed session whose name was taken gets a suffix, and the newcomer's insights", async () => {
    const { agent, khala } = project();
    const first = agent("auth", { spawned });
    first.send({ kind: "end" });
    expect(presences(khala)).toEqual(["auth gone"]);
    await agent("auth").tool("share", { title: "From the second", body: "Detail." });
    const { context, notice } = first.prompt();
    expect(context).toContain("From the second");
    expect(notice).toContain('this one is "auth-2"');
  });

  test("auto-join names a new session by its title or branch, and keeps its prompt out of the files", () => {
    const { agent, khala, messages } = project();
    khala.autoJoin = true;
    expect(agent(undefined, { spawned }).prompt("my private words").context).toContain('"main"');
    const titled = agent(undefined, { spawned, title: "Fix login" });
    expect(titled.prompt().context).toContain('"Fix-login"');
    titled.command("leave");
    expect(titled.prompt()).toEqual({});
    expect(messages().join()).not.toContain("private");
  });
});

test("a turn that begins without a prompt makes the session active once it works", () => {
  const { agent, khala } = project();
  const auth = agent("auth");
  auth.send({ kind: "turn-end" });
  auth.step({ read: ["README.md"] });
  expect(presences(khala)).toEqual(["auth active"]);
});

test("a bad name is refused with its cause, and nothing is written", () => {
  const { agent, root } = project();
  expect(agent("../x").joined.notice).toMatch(/^Khala: The session name "..\/x" must/);
  expect(existsSync(join(root, ".khala"))).toBe(false);
});

test("a long task is shortened in the join line, after its secrets are taken out", () => {
  const { agent, khala } = project();
  agent(`auth ${"word ".repeat(31)}ghp_${"a1B2".repeat(9)} and more words`);
  const { m } = khala.stream().stream[0];
  expect([...m].length).toBeLessThan(200);
  expect(m).not.toContain("ghp_");
});

test("the bare command picks a name, and status lists the live sessions", () => {
  const { agent } = project();
  agent("db schema work");
  const session = agent("");
  expect(session.joined.notice).toContain("joined as main");
  expect(session.command("status").notice).toMatch(
    /this session is main[\s\S]*db \(active; branch main\): "schema work"/,
  );
});

test("the task is restated through share", async () => {
  const { agent, khala, messages } = project();
  await agent("auth").tool("share", { task: "rotating tokens" });
  expect(messages().at(-1)).toBe("auth: Working on: rotating tokens");
  expect(khala.sessions()[0].task).toBe("rotating tokens");
});

test("presence follows turns and the host's process", async () => {
  const { root, khala } = project();
  const host = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  const auth = new Agent(root, "id", { spawned: true });
  auth.caller.pid = host.pid;
  auth.command("auth");
  expect(presences(khala)).toEqual(["auth active"]);
  auth.send({ kind: "turn-end" });
  expect(presences(khala)).toEqual(["auth idle"]);
  host.kill("SIGKILL");
  await once(host, "exit");
  expect(presences(khala)).toEqual(["auth gone"]);
  auth.caller.pid = process.pid;
  auth.prompt();
  expect(presences(khala)).toEqual(["auth active"]);
});

test("a session that joined from a shell is gone after an hour of silence", () => {
  const { khala } = project();
  khala.join("auth");
  vi.useFakeTimers({ now: Date.now() + 59 * 60_000, toFake: ["Date"] });
  expect(presences(khala)).toEqual(["auth idle"]);
  vi.setSystemTime(Date.now() + 2 * 60_000);
  expect(presences(khala)).toEqual(["auth gone"]);
  expect(khala.join("auth").session).toBe("auth");
});

test("a copy of a project does not bring auto-join along", () => {
  const { box } = project();
  const original = box.folder("plain");
  new Khala(original).autoJoin = true;
  cpSync(original, join(box.dir, "copy"), { recursive: true });
  expect([new Khala(original).autoJoin, new Khala(join(box.dir, "copy")).autoJoin]).toEqual([true, false]);
});

test("a session stays with its project when its shell moves, and follows it into a worktree", () => {
  const { agent, box, root, khala, share } = project();
  const auth = agent("auth");
  auth.caller.cwd = box.repo("other");
  share("Still heard");
  expect(auth.step().context).toContain("Still heard");
  auth.caller.cwd = box.worktree(root, "feature");
  auth.step();
  expect(khala.sessions()[0].branch).toBe("feature");
});

test("no damage to the store or the state makes an event throw", () => {
  const { agent, root } = project();
  const auth = agent("auth", { spawned: true });
  const damages = [
    () => writeFileSync(join(root, ".khala/insights.md"), Buffer.from([0xff, 0, 0x23, 0xfe])),
    () => rmSync(join(root, ".khala"), { recursive: true }),
    () => mkdirSync(join(root, ".khala/insights.md"), { recursive: true }),
    () => rmSync(join(root, ".git/khala"), { recursive: true }),
    () => rmSync(root, { recursive: true }),
  ];
  for (const damage of damages) {
    damage();
    expect([auth.prompt().deny, auth.step().deny]).toEqual([undefined, undefined]);
  }
  expect(auth.command("auth").notice).toContain("does not exist");
});

test("a session that ends leaves no state of its subagents behind", () => {
  const { agent, root, share } = project();
  share("Title");
  const auth = agent("auth");
  const subagentFiles = () =>
    readdirSync(join(root, ".git/khala/sessions"), { recursive: true }).filter((path) => path.includes("agent-"));
  auth.send({ kind: "subagent-start" }, "helper");
  expect(subagentFiles()).toHaveLength(2);
  auth.send({ kind: "end" });
  expect(subagentFiles()).toEqual([]);
});
