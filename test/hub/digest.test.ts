import { expect, test } from "vitest";
import { currentNeeds } from "../../src/hub/digest/needs.ts";
import { Khala } from "../../src/index.ts";
import { numbered } from "../collisions/repository.ts";
import { project } from "../support/agents.ts";

function setUp() {
  const made = project({ "app.txt": numbered(40) });
  const { box, root } = made;
  return {
    ...made,
    /** A session that joins from a shell in a worktree of its name, and writes these files. */
    worker(name, files, { commits = true } = {}) {
      const cwd = box.worktree(root, name);
      const khala = new Khala(cwd);
      const session = khala.as(khala.join(name, `Build ${name}`).session);
      box.write(cwd, files);
      box.git(cwd, "add", "-A");
      if (commits) box.git(cwd, "commit", "-qm", name);
      return session;
    },
    remove(name) {
      box.git(root, "worktree", "remove", `../worktree-${name}`);
      box.git(root, "branch", "-D", name);
    },
  };
}

const byName = (sessions, pick) => Object.fromEntries(sessions.map((session) => [session.name, pick(session)]));

test("each session has its task, changes, landing and insights, and what is left needs the person", () => {
  const { box, root, worker, remove } = setUp();
  const auth = worker("auth", { "auth.ts": "export const auth = 1;\n" });
  auth.share({ title: "Tokens last an hour", body: "Refresh them." });
  auth.log("Login works");
  const others = ["ui", "spike"].map((name) => worker(name, { [`${name}.ts`]: `export const ${name} = 1;\n` }));
  const docs = worker("docs", { "docs.md": "Docs\n" }, { commits: false });
  for (const session of [auth, ...others, docs]) session.leave();
  box.git(root, "merge", "--squash", "auth");
  box.git(root, "commit", "-qm", "Add login");
  for (const name of ["auth", "spike"]) remove(name);

  const { sessions, needs } = box.json(root, "digest");
  expect(byName(sessions, ({ task, files, state, landed }) => [task, files, state, landed])).toEqual({
    auth: ["Build auth", ["auth.ts"], "landed", true],
    ui: ["Build ui", ["ui.ts"], "committed", false],
    spike: ["Build spike", ["spike.ts"], "abandoned", false],
    docs: ["Build docs", ["docs.md"], "uncommitted", false],
  });
  expect(needs).toMatchObject([
    { kind: "uncommitted", sessions: ["docs"], command: "khala changes docs" },
    { kind: "ready", sessions: ["ui"], command: "khala merge ui" },
  ]);
  const { stdout } = box.khala(root, ["digest"]);
  expect(stdout).toMatch(
    /auth: Build auth.*\n {2}1 file landed in main: auth.ts\n {2}said: Login works\n.*Tokens last an hour/,
  );
  expect(stdout).not.toMatch(/joined|left/);
  expect(box.json(root, "digest", "--since", "0m")).toMatchObject({ sessions: [], needs });
});

test("work with an open conflict is not ready to land, also when both sessions have ended", async () => {
  const { khala, worker } = setUp();
  for (const name of ["a", "b"]) worker(name, { "app.txt": numbered(40).replace("line 7", name) }).leave();
  expect((await khala.digest()).needs).toMatchObject([{ kind: "conflict", paths: ["app.txt"] }]);
});

test("the digest in a session calls work ready to land only if the latest check compared it", async () => {
  const { box, root, khala, worker, agent } = setUp();
  for (const name of ["a", "b"]) worker(name, { "app.txt": numbered(40).replace("line 7", name) }).leave();
  box.git(root, "switch", "-c", "feature");
  const waiting = agent("c");
  box.write(root, { "c.txt": "c\n" });
  waiting.step({ edited: ["c.txt"] });
  box.git(root, "add", "c.txt");
  box.git(root, "commit", "-qm", "C");
  waiting.send({ kind: "turn-end" });
  await khala.overlaps();

  const { notice } = agent().command("digest");
  expect(notice.match(/\w+(?= has 1 file ready to land)/g)).toEqual(["c"]);
  for (const name of ["a", "b"]) {
    expect(notice).toContain(`${name} has 1 file on branch ${name}, not checked for conflicts (khala digest)`);
  }
});

test("a command under one session's name in a sibling's worktree takes no credit for the sibling's work", async () => {
  const { box, khala, root, worker } = setUp();
  for (const name of ["a", "b"]) worker(name, { [`${name}.txt`]: name });
  box.json(`${root}/../worktree-b`, "news", "--as", "a");
  expect(byName((await khala.digest()).sessions, ({ files }) => files)).toEqual({ a: ["a.txt"], b: ["b.txt"] });
});

test("a branch in the main checkout has not landed, and in a shared checkout each session has its own edits", () => {
  const { box, root, khala, agent } = setUp();
  box.git(root, "switch", "-c", "feature");
  const [a, b] = [agent("a"), agent("b")];
  box.write(root, { "a.txt": "a\n", "b.txt": "b\n" });
  a.step({ edited: ["a.txt"] });
  b.step({ edited: ["b.txt"] });
  box.git(root, "add", "a.txt");
  box.git(root, "commit", "-qm", "A");
  b.send({ kind: "turn-end" });
  expect(currentNeeds(khala.project).filter(({ kind }) => kind !== "unchecked")).toMatchObject([
    { kind: "waiting", sessions: ["b"] },
  ]);

  const { notice, context } = agent().command("digest 2h");
  expect(notice).toContain("1 file on feature, not landed: a.txt");
  expect(notice).toContain("1 file on feature, not all committed: b.txt");
  expect(context).toMatch(/<khala-reports>.*b waits for you.*<\/khala-reports>/s);
  expect(agent().command("digest soon").notice).toContain('"soon" is no age');
  expect(khala.sessions()).toHaveLength(2);
});

test("sessions without hooks in one checkout both answer for the files that no sibling is known to have edited", async () => {
  const { box, root, khala, agent } = setUp();
  const files = async () => byName((await khala.digest()).sessions, ({ files, state }) => [state, ...files]);
  for (const name of ["a", "b"]) box.json(root, "join", name);
  const hooked = agent("hooked");
  box.write(root, { "ours.txt": "ours\n", "theirs.txt": "theirs\n" });
  hooked.step({ edited: ["theirs.txt"] });
  const ours = ["uncommitted", "ours.txt"];
  expect(await files()).toEqual({ a: ours, b: ours, hooked: ["uncommitted", "theirs.txt"] });

  for (const name of ["a", "b"]) box.json(root, "leave", "--as", name);
  expect(await files()).toMatchObject({ a: ours, b: ours });
});

test("files that a live sibling in the checkout is still at work on are not left behind", async () => {
  const { box, root, khala } = setUp();
  for (const name of ["stays", "goes"]) khala.join(name);
  box.write(root, { "app.txt": "Changed\n" });
  khala.as("goes").leave();
  expect((await khala.digest()).needs).toEqual([]);
  khala.as("stays").leave();
  expect((await khala.digest()).needs).toMatchObject([{ kind: "uncommitted", sessions: ["stays"] }]);
});

test("the period leaves out older entries, takes writers by hand, and many sessions fit one screen", () => {
  const { box, root, khala, byHand } = setUp();
  const line = (s, m, hours) =>
    `${JSON.stringify({ t: new Date(Date.now() - hours * 3_600_000).toISOString(), s, m })}\n`;
  byHand(
    line("old", "Session joined. Working on: history", 50) + line("hand", "Working on: \u001b[2Jnotes", 2),
    "stream.jsonl",
  );
  byHand("### [10:00] hand — By hand\n\nDetail.\n\n---\n");
  const names = (...args) => byName(box.json(root, "digest", ...args).sessions, ({ insights }) => insights.length);
  expect([names("--since", "1h"), names(), names("--since", "3d")]).toEqual([{}, { hand: 1 }, { hand: 1, old: 0 }]);
  expect(box.khala(root, ["digest"]).stdout).toContain("hand: \\x1b[2Jnotes");

  for (let n = 0; n < 40; n++) khala.as(`s${n}`).log("x".repeat(199));
  const lines = box.khala(root, ["digest"]).stdout.trimEnd().split("\n");
  expect([lines.length, Math.max(...lines.map((each) => each.length))]).toEqual([23, 100]);
  expect(lines.at(-1)).toContain("and 22 more");
});

test("of many insights the screen shows the latest, and the JSON has all", () => {
  const { box, root, khala } = setUp();
  for (let n = 0; n < 120; n++) khala.as("db").share({ title: `Finding ${n}`, body: `It is "${n}" \u202e.` });
  expect(box.khala(root, ["digest"]).stdout).toContain("Finding 119 (and 117 more)");
  const { stdout } = box.khala(root, ["digest", "--json"]);
  const [{ insights, insightCount }] = JSON.parse(stdout).sessions;
  expect([insights, insightCount]).toEqual([khala.insights().insights, 120]);
  expect(stdout).not.toContain("\u202e");
});

test("lost work needs the person until it is back", async () => {
  const { box, root, khala, agent } = setUp();
  const auth = agent("auth");
  const write = () => box.write(root, { "app.txt": `${numbered(40)}new work\n` });
  write();
  auth.step({ edited: ["app.txt"] });
  auth.send({ kind: "turn-end" });
  box.git(root, "checkout", "--", "app.txt");
  const losses = async () => (await khala.digest()).needs.filter(({ kind }) => kind === "loss");
  expect(await losses()).toMatchObject([
    { sessions: ["auth"], paths: ["app.txt"], command: expect.stringMatching(/^khala recover \w+$/) },
  ]);
  write();
  expect(await losses()).toEqual([]);
});

test.each([
  ["its branch is left", (git, cwd) => git(cwd, "switch", "-q", "--detach", "main")],
  ["its worktree is removed", (git, cwd, root) => git(root, "worktree", "remove", cwd)],
  [
    "it is squashed and its branch deleted",
    (git, cwd, root) => {
      git(root, "merge", "-q", "--squash", "auth");
      git(root, "commit", "-qm", "Squashed");
      git(root, "worktree", "remove", cwd);
      git(root, "branch", "-D", "auth");
    },
  ],
])("lost work that was brought back and committed stays back when %s", async (_, moveOn) => {
  const { box, root, khala, worker } = setUp();
  const git = (cwd, ...args) => box.git(cwd, ...args);
  const work = { "app.txt": `${numbered(40)}new work\n`, "new.txt": "also new\n" };
  const auth = worker("auth", work, { commits: false });
  const cwd = auth.session().place.checkout;
  auth.news();
  git(cwd, "reset", "-q", "--hard");
  const losses = async () => (await khala.digest()).needs.filter(({ kind }) => kind === "loss");
  const bringBack = (file) => {
    box.write(cwd, { [file]: work[file] });
    git(cwd, "add", "-A");
    git(cwd, "commit", "-qm", file);
  };
  expect(await losses()).toMatchObject([{ paths: ["app.txt", "new.txt"] }]);
  bringBack("app.txt");
  expect(await losses()).toHaveLength(1);
  bringBack("new.txt");
  moveOn(git, cwd, root);
  expect(await losses()).toEqual([]);
});
