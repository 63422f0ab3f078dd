import { expect, onTestFinished, test, vi } from "vitest";
import { noteClockOffsets } from "../../src/sessions/remote-clocks.ts";
import { parseDuration } from "../../src/text/duration.ts";
import { filler, project } from "../support/agents.ts";

const HOUR = 3_600_000;

function later(ms) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

const stored = (title, meta) =>
  `### [10:00] db — ${title}\n\nDetail.\n\n<!-- khala ${JSON.stringify(meta)} -->\n\n---\n`;

test("durations are read as people write them", () => {
  const written = ["2h", "2 hours", "1h30m", "1.5H", " 90 min ", "3d", "1w", "45s"];
  expect(written.map((text) => parseDuration(text) / HOUR)).toEqual([2, 2, 1.5, 1.5, 1.5, 72, 168, 45 / 3600]);
  for (const text of ["", "2", "h", "-2h", "2h later", "until noon", "2x"]) expect(parseDuration(text)).toBeUndefined();
});

test("a lapsed insight leaves briefings, news, cues, search, recall and listings, and stays under all", async () => {
  const { agent, khala, byHand, stored } = project({ "deploy/staging.yml": "a: 1\n" });
  const [db, slow] = [agent("db"), agent("slow")];
  await db.tool("share", { title: "Staging is down", body: "See deploy/staging.yml.", for: "2h" });
  const [{ until }] = khala.insights().insights;
  expect((Date.parse(until) - Date.now()) / HOUR).toBeCloseTo(2, 1);
  expect(stored("insights.md")).toContain(`"until":"${until}"`);
  expect(agent("early").joined.context).toContain("Staging is down");

  later(2 * HOUR + 2000);
  expect(slow.prompt().context ?? "").not.toContain("Staging is down");
  expect(agent("late").joined.context).toContain("no insights yet");
  expect((await db.tool("recall", { query: "staging" })).text).toContain("Nothing found.");
  expect([khala.search("staging").insights, khala.insights().insights]).toEqual([[], []]);
  expect(khala.insights({ all: true }).insights).toMatchObject([{ title: "Staging is down", lapsed: true }]);
  byHand(filler(300));
  expect(agent("cued").step({ read: ["deploy/staging.yml"] }).context ?? "").not.toContain("Staging is down");
});

test("the same words are a retry at once, an extension later, and new after the lapse", () => {
  const { share, khala } = project();
  const again = () => share("CI is down", "Test locally.", { for: "1h" });
  const first = again();
  expect(again().isRepeat).toBe(true);
  later(HOUR / 2);
  expect(again().replaces).toEqual([first.id]);
  vi.setSystemTime(Date.now() + 2 * HOUR);
  expect(again().replaces).toBeUndefined();
  expect(khala.insights().insights).toHaveLength(1);
});

test("another machine's insight lapses by that machine's clock", () => {
  const { khala, byHand } = project();
  const from = (machine, hours) => ({ machine, until: new Date(Date.now() + hours * HOUR).toISOString() });
  byHand(stored("Over", from("ahead", 1)) + stored("Holds", from("behind", -1)) + stored("Odd", { until: "soon" }));
  noteClockOffsets(khala.project.place, new Map(Object.entries({ ahead: 2 * HOUR, behind: -2 * HOUR })));
  expect(khala.insights().insights.map(({ title }) => title)).toEqual(["Holds", "Odd"]);
});

test("the command takes --for, refuses what is no duration, and says what has lapsed", () => {
  const { box, root, byHand } = project();
  for (const bad of ["2", "0h", "tomorrow", "9999999w"]) {
    const { status, stderr } = box.khala(root, ["share", "CI is down", "Test locally.", "--for", bad, "--as", "db"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`cannot hold for "${bad}"`)]);
  }
  expect(box.json(root, "share", "CI is down", "Test locally.", "--for", "2h", "--as", "db").until).toBeDefined();
  byHand(stored("Staging is down", { until: "2020-01-01T10:00:00Z" }));
  for (const command of ["insights", "status"]) expect(box.khala(root, [command]).stdout).not.toContain("Staging");
  expect(box.khala(root, ["insights", "--all"]).stdout).toContain("Staging is down (no longer holds: lapsed)");
});
