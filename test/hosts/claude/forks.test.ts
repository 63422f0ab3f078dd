import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, khalaTool, say } from "../../support/claude.ts";
import { requireProgram } from "../../support/fixture.ts";
import { count, failedHooks, notices, world } from "./world.ts";

const NEWS = "Users moved to UUIDs";
const WAIT = { timeout: 90_000 };
const logLine = khalaTool("share", { message: "Still here" });
const claim = khalaTool("claim", { paths: ["README.md"] });
const signer = (stored) =>
  JSON.parse(
    stored("stream.jsonl")
      .match(/.*Still here.*/g)
      .at(-1),
  ).s;
const live = (sessions) =>
  sessions()
    .flatMap(({ name, presence }) => (presence === "gone" ? [] : name))
    .sort();

test("after /branch the session carries on with its claim, and the original can come back beside it", async (context) => {
  requireProgram(context, "tmux");
  const { root, terminal, session, share, stored, sessions } = world();
  const auth = await terminal();
  await auth.turn("/khala auth", claim);
  await auth.type("/branch");
  const [, original] = (await auth.waitFor("Branched")).match(/\/resume\s+([\w-]{36})/);
  share(NEWS);
  const [{ added }] = await auth.turn("go on", logLine);
  expect([count(added, NEWS), signer(stored)]).toEqual([1, "auth"]);
  expect(sessions()).toMatchObject([{ name: "auth", claims: ["README.md"] }]);
  expect(auth.screen()).not.toContain("hook failed");

  const [back] = await (await session(root, { args: ["--resume", original] })).turn("and here", logLine);
  expect([count(back.added, NEWS), signer(stored), live(sessions)]).toEqual([1, "auth-2", ["auth", "auth-2"]]);
  expect(sessions().flatMap(({ claims }) => claims)).toEqual(["README.md"]);
});

test.for(["←", "/background"])("after %s the session carries on in the background", async (way, context) => {
  requireProgram(context, "tmux");
  context.skip(process.platform !== "linux");
  const { terminal, share, stored, sessions, processes } = world();
  // The client leaves a daemon behind, which starts new processes for as long as it lives.
  onTestFinished(() => {
    for (const pid of [...processes("daemon run"), ...processes()])
      if (processes().includes(pid)) process.kill(pid, "SIGKILL");
  });
  const auth = await terminal();
  await auth.turn("/khala auth", claim);
  await expect.poll(() => auth.screen(), WAIT).not.toContain("esc to interrupt");
  share(NEWS);
  auth.model.script.push(logLine);
  const first = auth.model.requests.length;
  if (way === "←") {
    auth.press("Left");
    await auth.waitFor("enter to return");
    auth.press("Enter");
    await auth.waitFor("manual mode on");
    await auth.type("go on");
  } else await auth.type("/background go on");
  await expect.poll(() => stored("stream.jsonl"), WAIT).toContain("Still here");
  expect([count(auth.model.requests[first].added, NEWS), signer(stored)]).toEqual([1, "auth"]);
  expect(sessions()).toMatchObject([{ name: "auth", claims: ["README.md"] }]);
});

test.each([
  ["--resume", "without"],
  ["--continue", "with"],
])("a fork by %s, %s the mod, joins beside its live parent, and both get news", async (flag, mod) => {
  const { root, session, share, stored, removeMod } = world();
  if (mod === "without") removeMod();
  const auth = await session();
  await auth.turn("/khala auth");
  await auth.turn("hello");
  const fork = await session(root, { args: [flag, ...(flag === "--resume" ? [auth.id] : []), "--fork-session"] });
  const [first] = await fork.turn("try another way", logLine);
  expect(first.added).toContain('a fork of "auth", and has joined as "auth-2"');
  expect([signer(stored), notices(fork).join()]).toEqual(["auth-2", expect.stringContaining("auth-2")]);
  share(NEWS);
  for (const each of [auth, fork]) expect(count((await each.turn("go on"))[0].added, NEWS)).toBe(1);
  expect(failedHooks(fork)).toEqual([]);
});

test("a fork of a closed conversation takes its session over, by the transcript alone", async () => {
  const { root, session, share, stored, sessions, removeMod } = world();
  removeMod();
  const auth = await session();
  await auth.turn("/khala auth");
  await auth.close();
  share(NEWS);
  const fork = await session(root, { args: ["--continue", "--fork-session"] });
  await fork.turn("hello");
  const [{ all }] = await fork.turn("go on", logLine);
  expect([count(all, `> ${NEWS}`), signer(stored), live(sessions)]).toEqual([1, "auth", ["auth"]]);
});

test("a fork of a conversation that has left stays out, and so does one that merely quotes a delivery", async () => {
  const { root, session, sessions } = world();
  const auth = await session();
  const [{ added }] = await auth.turn("/khala auth");
  const stranger = await session();
  await stranger.turn(`What is this? ${added.match(/\(Khala delivery \w+\)/)[0]}`);
  await stranger.turn("go on");
  expect(live(sessions)).toEqual(["auth"]);
  await auth.turn("/khala leave");
  const fork = await session(root, { args: ["--resume", auth.id, "--fork-session"] });
  await fork.turn("go on");
  expect(live(sessions)).toEqual([]);
});

test("a teammate in a pane is briefed in its first request, and its lead hears what it shares", async (context) => {
  requireProgram(context, "tmux");
  const { box, root, terminal, share, stored } = world();
  share("Known already");
  const env = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1" };
  const lead = await terminal(root, { socket: join(box.dir, "tmux"), args: ["--teammate-mode", "tmux"], env });
  await lead.turn("/khala auth");
  const isLead = ({ all }) => all.includes("delegate it");
  const finding = [say("Found it."), khalaTool("share", { title: NEWS, body: "All of them." })];
  const step = (request) => (isLead(request) || request.all.includes("Found it.") ? say("done") : finding);
  lead.model.script.push(
    call("Agent", { description: "Look", prompt: "Look around", name: "scout" }),
    step,
    step,
    step,
  );
  await lead.type("delegate it");
  await expect.poll(() => stored("insights.md"), WAIT).toMatch(/auth-scout.*Users moved/);
  const briefed = lead.model.requests.slice(1).find((request) => !isLead(request));
  expect(briefed.all).toMatch(/Known already.*a teammate of "auth"/s);
  await lead.waitFor("@scout finished");
  await lead.type("go on");
  await expect.poll(() => count(lead.model.requests.findLast(isLead).all, `> ${NEWS}`), WAIT).toBe(1);
});
