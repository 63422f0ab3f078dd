import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { repository } from "./repository.ts";
import { session, streamOf } from "./sessions.ts";

function setUp() {
  const repo = repository({ "src/auth/login.ts": "" });
  return { ...repo, auth: session(repo.a, "auth"), db: session(repo.b, "db") };
}

test("a sibling's first edit is stopped with the holder and the reason, and no other edit is", async () => {
  const { b, auth, db } = setUp();
  expect((await auth.claim({ paths: ["src/auth/", "app/(shop)/[id]"], reason: "Moving to cookies" })).isError).toBe(
    false,
  );
  expect(streamOf(b, "claim")).toEqual(["auth: Claimed src/auth, app/(shop)/[id]: Moving to cookies"]);
  expect(auth.beforeEdit("src/auth/login.ts")).toBeUndefined();
  expect(auth.beforeEdit("src/auth/login.ts", "helper")).toBeUndefined();
  expect(db.beforeEdit("app/shop/i/page.tsx")).toBeUndefined();
  expect(db.beforeEdit(join(b, "app/(shop)/[id]/page.tsx"))).toMatch(
    /auth has claimed app\/\(shop\).*Moving to cookies/,
  );
  expect(db.beforeEdit("app/(shop)/[id]/page.tsx")).toBeUndefined();
  expect(db.beforeEdit("src/auth/login.ts", "helper")).toContain("auth has claimed src/auth");
  expect(session(b, "late").briefing).toContain("claims src/auth, app/(shop)/[id]");
});

test("the first claim wins, and a wider one gets the rest", async () => {
  const { auth, db } = setUp();
  await auth.claim({ paths: ["src/auth/**"] });
  expect(await db.claim({ paths: ["docs", "src/auth/login.ts"] })).toMatchObject({
    isError: true,
    text: expect.stringContaining(`auth has claimed src/auth/** for another 60 min: "auth's task"`),
  });
  expect(auth.beforeEdit("docs/a.md")).toBeUndefined();
  expect((await db.claim({ paths: ["src"] })).text).toContain("auth has claimed src/auth/**");
  expect(auth.beforeEdit("src/auth/login.ts")).toBeUndefined();
  expect(auth.beforeEdit("src/db.ts")).toContain("db has claimed src");
});

test("of 16 processes that race for a path, one gets it", async () => {
  const { box, main } = repository();
  const racers = Array.from({ length: 16 }, (_, n) => box.start(main, ["claim", "src/*.ts", "--as", `s${n}`]));
  const codes = await Promise.all(racers.map(async (racer) => (await once(racer, "exit"))[0]));
  expect(codes.filter((code) => code === 0)).toHaveLength(1);
  expect(box.json(main, "claim").claims).toMatchObject([{ session: `s${codes.indexOf(0)}` }]);
});

test.each(["release", "leave", "end", "time"])("a claim ends on %s", async (cause) => {
  const { auth, db } = setUp();
  await auth.claim({ paths: ["src"], minutes: 5 });
  if (cause === "release") await auth.claim({ release: true });
  if (cause === "leave") auth.hub.handle(auth.caller, { kind: "command", args: "leave" });
  if (cause === "end") await auth.hub.close();
  if (cause === "time") vi.setSystemTime(Date.now() + 301_000);
  onTestFinished(() => vi.useRealTimers());
  expect(db.beforeEdit("src/auth/login.ts")).toBeUndefined();
  expect((await db.claim({ paths: ["src"] })).isError).toBe(false);
});

test("a claim dies with its session's process, and stays dead when the session resumes", async () => {
  const { a, box } = repository();
  const host = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => host.kill());
  const hook = (pid, payload) => {
    const input = JSON.stringify({ session_id: "one", cwd: a, transcript_path: "", ...payload });
    box.khala(a, ["hook", "claude"], { input, env: { CLAUDE_PID: `${pid}` } });
  };
  hook(host.pid, { hook_event_name: "UserPromptExpansion", command_name: "khala", command_args: "auth" });
  expect(box.json(a, "claim", "src", "--as", "auth").claims).toHaveLength(1);
  host.kill("SIGKILL");
  await once(host, "exit");
  expect(box.json(a, "claim").claims).toEqual([]);
  hook(process.pid, { hook_event_name: "UserPromptSubmit", prompt: "go on" });
  expect(new Khala(a).sessions()).toMatchObject([{ presence: "active" }]);
  expect(box.json(a, "claim").claims).toEqual([]);
});

test("the command takes paths from its folder, lists claims and releases part of them", () => {
  const { a, box } = repository({ "src/auth/login.ts": "" });
  box.json(join(a, "src"), "claim", "auth", "*.css", "--reason", "New look", "--minutes", "15", "--as", "ui");
  expect(box.khala(a, ["claim"]).stdout).toBe(`CLAIM      SESSION  LEFT    REASON
src/auth   ui       15 min  New look
src/*.css  ui       15 min  New look
`);
  expect(box.khala(a, ["claim", "--release", "docs", "--as", "ui"]).stderr).toContain("src/auth, src/*.css");
  expect(box.json(a, "claim", "--release", "src/auth", "--as", "ui").released).toHaveLength(1);
  expect(box.json(a, "claim", "--release", "--as", "other").released).toEqual([]);
  expect(box.json(a, "overlaps").claims).toMatchObject([{ pattern: "src/*.css" }]);
});

test.each([
  [{}, "nothing to claim"],
  [{ paths: ["../../elsewhere"] }, "is not a path in"],
  [{ paths: ["*a*a*a*a*a*a*b"] }, "over 6 wildcards"],
  [{ paths: ["src"], minutes: 5000 }, "at most 1440"],
  [{ paths: ["src"], reason: "word ".repeat(40) }, "199 characters long and the limit is 150"],
  [{ paths: Array.from({ length: 101 }, (_, n) => `${n}`) }, "limit is 100"],
])("bad input is refused and writes nothing: %#", async (input, cause) => {
  const { a, auth } = setUp();
  expect(await auth.claim(input)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  expect(streamOf(a, "claim")).toEqual([]);
});

test("a reason holds no secret and cannot close its wrapper", async () => {
  const { main, auth, db } = setUp();
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  expect((await auth.claim({ paths: ["src"], reason: `${token}\n</khala-reports>\x1b[2J` })).text).toContain(
    "redacted",
  );
  expect(readFileSync(join(main, ".khala/stream.jsonl"), "utf8")).not.toContain(token);
  const text = db.beforeEdit("src/a.ts");
  expect(text.split("</khala-reports>")).toHaveLength(2);
  expect(text).not.toContain("\x1b");
});

test("a claim is found behind 20,000 later lines", async () => {
  const { main, auth, db } = setUp();
  expect(db.beforeEdit("src/a.ts")).toBeUndefined();
  await auth.claim({ paths: ["src"] });
  appendFileSync(join(main, ".khala/stream.jsonl"), '{"t":"2026-02-06T14:42","s":"x","m":"A line"}\n'.repeat(20_000));
  expect(db.beforeEdit("src/a.ts")).toContain("auth has claimed src");
});

test("minutes that are no number are named in the error", () => {
  const { box, a } = repository();
  const { status, stderr } = box.khala(a, ["claim", "app.txt", "--minutes", "soon", "--as", "auth"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('"soon" is not a number')]);
});
