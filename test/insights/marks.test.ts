import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filler, project } from "../support/agents.ts";

const FILES = {
  "src/auth/login.ts": "export function refreshToken() {}\nexport const MAX_TRIES = 3;\n",
  "src/billing/invoice.ts": "export const total = 1;\n",
  ".gitignore": ".env\ndist/\n",
};

function setUp() {
  const made = project(FILES);
  const { box, root, khala } = made;
  return {
    ...made,
    marks: () => Object.fromEntries(khala.insights().insights.map(({ title, marks = [] }) => [title, marks.join()])),
    commit() {
      box.git(root, "add", "-A");
      box.git(root, "commit", "-qm", "Change");
    },
  };
}

test("a name is gone only if it was in the file, and briefings, listings and searches say the same", async () => {
  const { box, root, share, marks, agent } = setUp();
  box.write(root, { "src/auth/login.ts": `${FILES["src/auth/login.ts"]}function rotate() {}\n` });
  share("Refresh", "Call refreshToken in src/auth/login.ts, as useSession does.");
  share("Uncommitted", "`rotate` is slow.", { paths: ["src/auth/login.ts"] });
  share("By file name", "refreshToken() is in login.ts.");
  share("Still there", "MAX_TRIES in src/auth/login.ts is 3, unlike GitHub's.");
  share("Announced", "I am renaming refreshToken to refreshTokens in src/auth/login.ts.");
  box.write(root, { "src/auth/login.ts": "export function refreshTokens() {}\nexport const MAX_TRIES = 3;\n" });
  share("Afterwards", "No refreshToken in src/auth/login.ts.");

  const gone = "name gone from its file: refreshToken";
  expect(marks()).toEqual({
    Refresh: gone,
    Uncommitted: "name gone from its file: rotate",
    "By file name": gone,
    "Still there": "",
    Announced: "",
    Afterwards: "",
  });
  const reader = agent("reader");
  expect(reader.joined.context).toContain(`${gone}\n> Refresh`);
  expect((await reader.tool("recall", { query: "useSession" })).text).toContain(gone);
  for (const args of [["insights"], ["search", "useSession"]]) expect(box.khala(root, args).stdout).toContain(gone);
});

test("an insight from before names were stored is checked against its commit", () => {
  const { box, root, byHand, marks } = setUp();
  const meta = JSON.stringify({
    branch: "main",
    commit: box.git(root, "rev-parse", "HEAD"),
    paths: ["src/auth/login.ts"],
  });
  byHand(`### [10:00] db — Old\n\nrefreshToken and neverThere.\n\n<!-- khala ${meta} -->\n\n---\n`);
  box.write(root, { "src/auth/login.ts": "\n" });
  expect(marks()).toEqual({ Old: "name gone from its file: refreshToken" });
});

test("a secret that is also in the file is not stored as a name", () => {
  const { box, root, share, stored } = setUp();
  box.write(root, { "db.py": "password = 'tr0ub4dorXk9Qz'\nopen_pool()\n" });
  share("Database", "open_pool in db.py logs in with password=tr0ub4dorXk9Qz");
  expect(stored("insights.md")).toContain('"names":"open_pool"');
  expect(stored("insights.md")).not.toContain("tr0ub4dor");
});

test.each(["on disk", "in the index", "by a commit"])(
  "a file named without its folder is gone when removed %s",
  (how) => {
    const { box, root, share, marks, commit } = setUp();
    share("Gone", "login.ts keeps the session.");
    share("Moved", "invoice.ts counts cents.");
    share("Never there", "Their webpack.config.js and src/theirs.ts do it.");
    share("Announced", "login.ts will be deleted.");
    expect(Object.values(marks())).toEqual(["", "", "", ""]);
    rmSync(join(root, "src/auth/login.ts"));
    renameSync(join(root, "src/billing/invoice.ts"), join(root, "src/invoice.ts"));
    if (how === "in the index") box.git(root, "add", "-A");
    if (how === "by a commit") commit();
    expect(marks()).toEqual({ Gone: "file gone: login.ts", Moved: "", "Never there": "", Announced: "" });
  },
);

test("ignored files, and those outside a sparse checkout, are not gone", () => {
  const { box, root, share, marks } = setUp();
  box.write(root, { ".env": "A=1\n", "dist/app.js": "1\n" });
  share("Local", "Detail.", { paths: [".env", "dist"] });
  share("Sparse", "See src/billing/invoice.ts.");
  for (const path of [".env", "dist"]) rmSync(join(root, path), { recursive: true });
  box.git(root, "sparse-checkout", "set", "src/auth");
  expect(marks()).toEqual({ Local: "", Sparse: "" });
});

test("a doubtful insight ranks lower, and is still found", () => {
  const { root, share, khala, byHand } = setUp();
  byHand(filler(5));
  share("Retries are slow", "Retries wait.", { paths: ["src/billing/invoice.ts"] });
  share("Retries are capped", "Retries stop.", { paths: ["src/auth/login.ts"] });
  const order = (name) =>
    [khala.search("retries"), khala.join(name, "retries")].map(({ insights }) =>
      insights.flatMap(({ title }) => title.match(/slow|capped/) ?? []).join(),
    );
  expect(order("before")).toEqual(["capped,slow", "capped,slow"]);
  rmSync(join(root, "src/auth/login.ts"));
  expect(order("after")).toEqual(["slow,capped", "slow,capped"]);
  expect(khala.search("retries", { limit: 1 }).insights[0].title).toBe("Retries are slow");
});

test("review gives reasons and candidates, and withdraws the doubtful at once when told to", () => {
  const { box, root, share, khala, byHand, agent } = setUp();
  const at = new Date(Date.now() - 18 * 86_400_000).toISOString();
  byHand(`### [10:00] db — CI is down until noon\n\nWait.\n\n<!-- khala {"at":"${at}"} -->\n\n---\n`);
  share("Login", "Always see src/auth/login.ts.");
  share("Cents", "Never use floats for money.");
  share("Progress", "The form renders.");
  const reader = agent("reader");
  rmSync(join(root, "src/auth/login.ts"));
  expect(box.json(root, "review")).toMatchObject({
    insights: [
      { reasons: ['said "until noon" 18 days ago'] },
      { title: "Login", reasons: ["file gone: src/auth/login.ts"] },
    ],
    candidates: [{ title: "Cents", reasons: ["reads as a rule"] }],
  });

  expect(box.khala(root, ["review", "--retract", "--as", "kim"]).stderr).toContain("Nothing was withdrawn");
  expect(khala.insights().insights).toHaveLength(4);
  expect(box.json(root, "review", "--retract", "--yes", "--as", "kim").retractions).toHaveLength(2);
  expect(khala.insights().insights.map(({ title }) => title)).toEqual(["Cents", "Progress"]);
  expect(reader.prompt().context).toContain("Withdrawn in a review: file gone");
  expect(box.khala(root, ["review"]).stdout).toContain("No insight is in doubt.");
});
