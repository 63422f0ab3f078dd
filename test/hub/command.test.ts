import { expect, test } from "vitest";
import { project } from "../support/agents.ts";

const names = (khala) => khala.sessions().map(({ name }) => name);

test("no command word of the CLI becomes a session's name, unless it follows join", () => {
  const { box, root, agent, khala } = project();
  const words = [...box.khala(root, ["--help"]).stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, word]) => word);
  expect(words).toEqual(expect.arrayContaining(["install", "search", "hook"]));
  const auth = agent("auth");
  for (const word of words.filter((each) => !["khala", "join", "leave"].includes(each))) {
    expect(auth.command(word).context).toBeTruthy();
    auth.command(`${word.toUpperCase()} something`);
    expect([word, names(khala)]).toEqual([word, ["auth"]]);
  }
  expect(auth.command("sync").notice).toMatch(/Run `khala sync`.*`join sync`/);
  agent("join ui the dashboard");
  expect(khala.sessions().at(-1)).toMatchObject({ name: "ui", task: "the dashboard" });
});

test("auto shows and changes the setting", () => {
  const { agent, khala } = project();
  const session = agent("auto on");
  expect([session.joined.notice, khala.autoJoin]).toEqual([expect.stringContaining("is on"), true]);
  expect(session.command("auto maybe").notice).toContain('"maybe" is no setting');
  expect(session.command("auto").notice).toContain("is on");
  session.command("auto off");
  expect([khala.autoJoin, names(khala)]).toEqual([false, []]);
});

test("search shows the user titles and gives the model quoted insights, joined or not", () => {
  const { agent, share } = project();
  share("The pager is flaky", "It drops the last page.");
  share("Amounts are cents");
  const { context, notice } = agent("search pager").joined;
  expect(context).toMatch(/<khala-reports>.*> It drops the last page/s);
  expect([notice.includes("The pager is flaky"), notice.includes("Amounts")]).toEqual([true, false]);
  expect(agent("search zebra").joined.notice).toBe("Khala: no insight matches.");
  expect(agent("insights").joined.notice).toMatch(/Amounts.*pager/s);
});

test.each([
  ["Staging is down: use the local database.", "Staging is down", "use the local database."],
  ["Staging is down. Use v1.2 of it.", "Staging is down", "Use v1.2 of it."],
  ['"Staging: down" "Use bob\'s database."', "Staging: down", "Use bob's database."],
  ["Set `a: b`, e.g. in CI\nIt fails without.", "Set `a: b`, e.g. in CI", "It fails without."],
  ["Staging is down", "Staging is down", "Staging is down"],
  [`${"word ".repeat(30)}end`, `${"word ".repeat(20).trim()}…`, `${"word ".repeat(30)}end`],
])("share %j", (args, title, body) => {
  const { agent, khala } = project();
  expect(agent("auth").command(`share ${args}`).notice).toContain("recorded insight");
  expect(khala.insights().insights).toMatchObject([{ session: "auth", title, body }]);
});

test("log, retract, news and stream act for the session, and one that has not joined writes nothing", () => {
  const { agent, share, khala, messages } = project();
  for (const args of ["share A: b", "log Hello"]) expect(agent(args).joined.notice).toContain("has not joined");
  expect([messages(), khala.insights().insights]).toEqual([[], []]);
  const auth = agent("auth");
  auth.command('log "Deployed to staging"');
  expect(messages().at(-1)).toBe("auth: Deployed to staging");
  expect(auth.command("stream").notice).toContain("Deployed to staging");
  const { id } = share("Amounts are cents");
  expect(auth.command("news").context).toContain("Amounts are cents");
  expect(auth.command("news").notice).toBe("Khala: nothing new.");
  auth.command(`retract [${id}] They are euros`);
  expect(khala.insights().insights).toEqual([]);
});
