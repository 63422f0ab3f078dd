import { expect, test } from "vitest";
import { readingOf } from "../../src/delivery/reader.ts";
import { logError, loggedErrors } from "../../src/store/error-log.ts";
import { project } from "../support/agents.ts";

const LONG = `Zebra <b>"plan"</b> ${"and many more words ".repeat(2)}right up to the title's limit`;

test.each([
  ["Zebra plan", (id) => [id]],
  [LONG, (id) => [id]],
  [LONG, () => ["--matching", "limit"]],
  ["Zebra plan", () => ["--all"]],
])("a running server says nothing of %s once it is purged", async (title, choice) => {
  const p = project();
  const [queued, unread] = [p.agent("queued"), p.agent("unread")];
  const { id } = p.share(title);
  // News that rides on a tool's answer leaves its notice for the next hook.
  expect((await queued.tool("share", { message: "Busy" })).text).toContain("Zebra");
  logError(p.khala.project.place, "read an insight", new Error(title));

  p.box.json(p.root, "purge", ...choice(id), "--yes");
  for (const agent of [queued, unread]) {
    const said = [agent.prompt("the zebra plan"), await agent.tool("recall", { stream: true }), agent.command("")];
    expect(JSON.stringify(said)).not.toContain("Zebra");
  }
  expect(loggedErrors(p.khala.project.place)).toEqual([]);
});

test("after a purge a session reads on from its first unread insight", () => {
  const p = project();
  const doomed = p.share("Doomed");
  p.share("Read");
  const agent = p.agent("reader");
  for (const title of ["Unread", "Also unread"]) p.share(title);
  p.box.json(p.root, "purge", doomed.id, "--yes");

  const { position } = readingOf(agent.hub.session(agent.caller));
  const { entries, whole } = p.khala.project.insights.since(position);
  expect([whole, entries.map(({ title }) => title)]).toEqual([false, ["Unread", "Also unread"]]);
  expect(agent.prompt().context).toContain("Also unread");
});

test("forgetting a loss leaves the sessions their tasks", () => {
  const p = project();
  p.agent("reader feed the zebra");
  p.box.git(p.root, "clean", "-fdx");
  expect(p.box.json(p.root, "purge", "--yes").purged.stream).toBe(1);
  expect(p.khala.sessions()).toMatchObject([{ task: "feed the zebra" }]);
});
