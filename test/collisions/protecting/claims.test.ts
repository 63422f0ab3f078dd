import { expect, test } from "vitest";
import { Khala } from "../../../src/index.ts";
import { scene, WORK } from "./scene.ts";

async function claimed(where = "a") {
  const stage = scene();
  const [auth, db] = [stage.session("auth", stage[where]), stage.session("db", stage.b)];
  await auth.agent.tool("claim", { paths: ["app.txt", "src"], reason: "Renumbering" });
  const claims = () => new Khala(stage.main).claims().map(({ session, pattern }) => `${session} ${pattern}`);
  const refusal = () => db.agent.send({ kind: "before-edit", paths: ["app.txt"] }).deny;
  return { ...stage, auth, db, claims, refusal };
}

test("the refusal says what the holder does, what to do instead, and when going on is right", async () => {
  const text = (await claimed()).refusal();
  expect(text).toMatch(/"Renumbering".*\nThe holder is auth \(branch a; task: "auth's task"\)/);
  expect(text).toMatch(/<\/khala-reports>\nInstead, .*\nGoing on is right only if/);
});

test("the holder hears once of each file that a sibling really edits", async () => {
  const { auth, db, refusal, b } = await claimed();
  refusal();
  expect(auth.heard()).not.toContain("inside your claim");
  db.write({ "app.txt": WORK, "other.txt": "free\n" });
  expect(auth.heard()).toMatch(/db edited app.txt, inside your claim[\s\S]*Khala: db edited app.txt/);
  db.write({ "app.txt": `${WORK}more\n` });
  expect(auth.heard()).not.toContain("inside your claim");
  db.run("sleep 1; echo more >> src/lib.txt");
  await new Khala(b).overlaps();
  db.heard();
  expect(auth.heard()).toContain("db edited src/lib.txt, inside your claim");
});

test.for([
  "git merge a",
  "git commit --allow-empty -m other && git merge --no-edit a",
  "git merge --squash a && git commit -m squashed",
  "git merge --squash a && git commit -m squashed && echo later >> app.txt && git commit -am later",
  "git commit --allow-empty -m other && git cherry-pick a",
])("a claim ends when its work lands by %s", async (line) => {
  const { auth, outside, claims, refusal } = await claimed();
  auth.write({ "app.txt": WORK });
  auth.run("git commit -am work");
  expect(claims()).toHaveLength(2);
  outside(line);
  expect(refusal()).toBeUndefined();
  expect(claims()).toEqual([]);
  expect(auth.heard()).toContain("Your claim on app.txt, src has ended");
});

test("a claim stays while other work lands, or more of its own is under way", async () => {
  const { auth, outside, claims } = await claimed();
  outside("echo theirs >> src/lib.txt && git commit -am theirs");
  auth.run("git merge main && echo mine >> other.txt && git commit -am unclaimed");
  outside("git merge a");
  expect(claims()).toHaveLength(2);
  auth.write({ "app.txt": WORK, "src/half.txt": "half\n" });
  auth.run("git commit -am first");
  outside("git merge a");
  expect(claims()).toHaveLength(2);
});

test("on the main line a commit ends it, and claiming again holds", async () => {
  const { auth, claims } = await claimed("main");
  auth.write({ "app.txt": WORK });
  expect(auth.run("git commit -am work")).toContain("has ended");
  await auth.agent.tool("claim", { paths: ["app.txt"] });
  expect(claims()).toEqual(["auth app.txt"]);
});

test("the claim of a writer that has not joined ends with its branch's work", () => {
  const { box, a, outside } = scene();
  box.json(a, "claim", "app.txt", "--as", "person");
  outside("echo more >> app.txt && git commit -am work", a);
  expect(box.json(a, "claim").claims).toHaveLength(1);
  outside("git merge a");
  expect(box.json(a, "claim").claims).toEqual([]);
});

test("a claim follows its session through a rename, and not its old name", async () => {
  const { auth, session, claims, refusal, main } = await claimed();
  auth.agent.command("login");
  const heir = session("auth", main);
  expect(claims()).toEqual(["login app.txt", "login src"]);
  expect(refusal()).toContain("login has claimed app.txt");
  await heir.agent.tool("claim", { release: true });
  expect(claims()).toHaveLength(2);
  await auth.agent.tool("claim", { release: true });
  expect(claims()).toEqual([]);
});
