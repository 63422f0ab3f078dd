import { describe, expect, test } from "vitest";
import { nameFromTask } from "../../src/hub/task-name.ts";
import { PROCESS_KINDS, project } from "../support/agents.ts";

const names = (khala) => khala.sessions().map(({ name }) => name);

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  function autoJoined(title = undefined) {
    const world = project();
    world.khala.autoJoin = true;
    const sibling = world.agent("main");
    world.share("Amounts are cents");
    const session = world.agent(undefined, { spawned, title });
    return { ...world, sibling, session, first: session.prompt("write a commit message") };
  }

  test("auto-join briefs the model, and asks nothing of its first answer", () => {
    const { context } = autoJoined().first;
    expect(context).toContain("Amounts are cents");
    expect(context).toContain("do not mention it");
    expect(context).not.toMatch(/confirm|summarize|now and whenever|has the name/i);
  });

  test("the first task names the session, which keeps its claims and frees its old name", async () => {
    const { khala, agent, session, messages } = autoJoined();
    await session.tool("claim", { paths: ["README.md"] });
    await session.tool("share", { task: "Fix the login page" });
    expect(names(khala)).toEqual(["main", "login-page"]);
    expect(messages().at(-1)).toBe("login-page: Working on: Fix the login page");
    expect(session.step()).toMatchObject({ notice: "Khala: main-2 is now named login-page, after its task." });
    expect(khala.claims()).toMatchObject([{ session: "login-page", pattern: "README.md" }]);
    await session.tool("share", { task: "Speed up the build" });
    agent("main-2");
    expect(names(khala)).toEqual(["main", "login-page", "main-2"]);
  });

  test("a name that the user gave stays", async () => {
    const { khala, session, sibling } = autoJoined("billing");
    for (const each of [session, sibling]) await each.tool("share", { task: "Fix the login page" });
    expect(names(khala)).toEqual(["main", "billing"]);
  });

  test("no name is shown as a task", async () => {
    const { khala, session, sibling, messages, agent } = autoJoined();
    session.send({ kind: "end" });
    session.prompt();
    await session.tool("claim", { paths: ["README.md"] });
    expect(khala.sessions().map(({ task }) => task)).toEqual(["", ""]);
    const shown = [
      ...messages(),
      agent("third").joined.context,
      sibling.command("status").notice,
      sibling.send({ kind: "before-edit", paths: ["README.md"] }).deny,
    ];
    expect(shown.join("\n")).not.toMatch(/(Working on: |")main/);
  });
});

test.each([
  ["Fix the login page", "login-page"],
  ["Adding bob's CSV export to the reports", "bob-csv-export"],
  ["PROJ-142: retry failed webhooks", "proj-142-retry"],
  ["Investigate internationalization regressions", "internationalization"],
  ["Refactor", "refactor"],
  ["로그인 페이지 수정", "로그인-페이지-수정"],
  [`Rotate ghp_${"a1B2c3".repeat(6)} today`, "rotate-today"],
  ["???", undefined],
])("the task %j gives the name %j", (task, name) => {
  expect(nameFromTask(task)).toBe(name);
});
