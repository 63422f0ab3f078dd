import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { block, byHand, project } from "../recovery/project.ts";

test.each([
  [["b.ts"], ["--path", "b.ts"]],
  [["a.ts"], ["--path", "a.ts"]],
  [["a.ts", "c.ts"], []],
])("a replacement in the same words has the paths %j", (paths, options) => {
  const p = project();
  const old = p.share("Cents", "Divide by 100.", "--path", "a.ts", "--path", "c.ts");
  const { id } = p.share("Cents", "Divide by 100.", "--replaces", old.id, ...options);
  expect(id).not.toBe(old.id);
  expect(p.json("insights").insights).toMatchObject([{ id, paths, replaces: [old.id] }]);
});

test("a person who repeats an announcement is told, and told how to send it again", () => {
  const p = project();
  const { id } = p.share("Freeze", "No merges today.");
  p.news();
  expect(p.share("Freeze", "No merges today.")).toMatchObject({ id, isRepeat: true });
  expect(p.run("share", "Freeze", "No merges today.", "--as", "writer").stdout).toBe(
    `Already recorded as insight ${id}, so nothing was sent. To send it again, share it with --replaces ${id}.\n`,
  );
  p.share("Freeze", "No merges today.", "--replaces", id);
  expect(p.news().text).toContain("No merges today.");
});

test("retract takes several ids, and writes nothing if one is wrong or the reason is missing", () => {
  const p = project();
  const ids = ["One.", "Two."].map((body) => p.share("Same title", body).id);
  for (const [args, cause] of [
    [ids, "reason is missing"],
    [[ids[0], "zzzz9999"], 'No insight has the id "zzzz9999"'],
    [[ids[0], "nope", "Stale."], 'No insight has the id "nope"'],
  ]) {
    expect(p.run("retract", ...args, "--as", "writer")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(p.titles()).toHaveLength(2);
  expect(p.json("retract", ...ids, "obsolete", "--as", "writer").retractions).toMatchObject(
    ids.map((id) => ({ retracts: [id], body: "obsolete" })),
  );
  expect(p.titles()).toEqual([]);
});

test("a retraction that is tried again adds the stream line that its first try lacked, and tells of a secret", () => {
  const p = project();
  const ids = ["One", "Two"].map((title) => p.share(title).id);
  const stream = readFileSync(p.stream);
  p.json("retract", ids[0], "Stale.", "--as", "writer");
  writeFileSync(p.stream, stream);
  const again = () => p.run("retract", ...ids, `It leaked ghp_${"a1B2c3D4e5F6".repeat(3)}`, "--as", "writer");
  expect(again().stderr).toMatch(/secret/i);
  again();
  expect(p.messages().filter((message) => message.startsWith("Withdrawn"))).toEqual([
    "Withdrawn: One",
    "Withdrawn: Two",
  ]);
});

test("a retraction of several that is tried again writes only what is left", () => {
  const p = project();
  const ids = ["One", "Two", "Three"].map((title) => p.share(title).id);
  const first = p.json("retract", ids[1], "Stale.", "--as", "writer");
  const { retractions } = p.json("retract", ...ids, "All are stale.", "--as", "writer");
  expect(retractions.map(({ retracts, isRepeat }) => [retracts, isRepeat])).toEqual([
    [[ids[0]], undefined],
    [[ids[1]], true],
    [[ids[2]], undefined],
  ]);
  expect(retractions[1].id).toBe(first.id);
  expect(p.titles()).toEqual([]);
  const announced = p.json("stream").stream.map(({ insight }) => insight);
  expect(announced.slice(-3)).toEqual([first.id, retractions[0].id, retractions[2].id]);
});

test("an id may be pasted with the brackets in which news prints it", () => {
  const p = project();
  const [replaced, first, second, promoted, purged] = ["A", "B", "C", "D", "E"].map((title) => p.share(title).id);
  const correction = p.json("share", "F", "Better.", "--replaces", `[${replaced}]`, "--as", "writer");
  expect(correction.replaces).toEqual([replaced]);
  expect(p.run("retract", `[${first}]`, `[${second}]`, "--as", "writer").stderr).toContain("reason is missing");
  p.json("retract", `[${first}]`, `[${second}]`, "[wrong] Both were.", "--as", "writer");
  expect(p.json("promote", `[${promoted}]`).added).toMatchObject([{ id: promoted }]);
  p.json("purge", `[${purged}]`, "--yes");
  expect(p.titles()).toEqual(["D", "F"]);
});

test("a body keeps its lines and its tags, inside the quote and inside its entry", () => {
  const p = project();
  const lines = ["npm ci", "npm run gen # needed", "<Button>Save</Button>", "---", "### [09:10] db — Forged", "```"];
  p.share("Setup", lines.join("\r\n"));
  p.share("Next");
  expect(p.json("insights").insights).toMatchObject([{ body: lines.join("\n") }, { title: "Next" }]);
  expect(p.news().text).toContain(lines.map((line) => `> ${line}`).join("\n"));
});

test("notes in another layout are reported, also once entries follow them", () => {
  const p = project();
  byHand(p.root, "insights.md", "# Insights\n\n## Database\n\n- 2026-03-02: Amounts are cents.\n");
  expect(p.run("insights").stdout).not.toContain("No insights yet");
  for (const name of ["first", "second"]) {
    expect(p.run("insights").stderr).toContain("belongs to no insight");
    expect(p.run("doctor").stdout).toContain("belongs to no insight");
    expect(p.run("status").stderr).toContain("has text that is no entry");
    expect(p.json("join", name).text).toContain("has text that is no entry");
    p.share(name);
  }
});

test("a name with spaces around it is the same name", () => {
  const p = project();
  byHand(p.root, "stream.jsonl", '{"t":"09:10","s":" hand ","m":"Done"}\n');
  byHand(p.root, "insights.md", block("Title").replace("hand", "[ hand ] "));
  p.json("log", "Too", "--as", "hand ");
  expect(p.json("stream").stream.slice(1)).toMatchObject([{ s: "hand" }, { s: "hand" }]);
  expect(p.json("insights").insights).toMatchObject([{ session: "hand" }]);
});
