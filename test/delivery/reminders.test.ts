import { utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { PROCESS_KINDS, project } from "../support/agents.ts";

afterEach(() => vi.useRealTimers());
const ran = (line, failed) => ({ commands: [{ line, failed }] });

describe.each(PROCESS_KINDS)("with $kind", ({ spawned }) => {
  test("a failing command that now passes brings a reminder, at most once in ten minutes", () => {
    const auth = project().agent("auth", { spawned });
    const failThenPass = () => [
      auth.step(ran("npm test", true)),
      auth.step(ran("ls", false)),
      auth.step(ran("npm  test", false)),
    ];
    const reminded = [{}, {}, { context: expect.stringMatching(/^Khala: a command that failed now passes[^\n]*$/) }];
    expect(failThenPass()).toEqual(reminded);
    expect(failThenPass()).toEqual([{}, {}, {}]);
    vi.useFakeTimers({ now: Date.now() + 11 * 60_000, toFake: ["Date"] });
    expect(failThenPass()).toEqual(reminded);
  });

  test("a prompt after a turn of edits brings a reminder only if nothing was shared", async () => {
    const auth = project().agent("auth", { spawned });
    expect(auth.prompt()).toEqual({});
    auth.step({ edited: ["a.ts"] });
    await auth.tool("share", { message: "Done with a.ts" });
    expect(auth.prompt()).toEqual({});
    auth.step({ edited: ["a.ts"] });
    expect(auth.prompt().context).toContain("shared nothing");
  });

  test("the general reminder does not hide the one about a dependency", () => {
    const auth = project().agent("auth", { spawned });
    auth.step({ edited: ["a.ts"] });
    expect(auth.prompt().context).toContain("shared nothing");
    expect(auth.step({ edited: ["package.json"] }).context).toContain("dependency manifest changed");
  });

  test("a reminder whose place a briefing takes comes with the next step", () => {
    const auth = project().agent("auth", { spawned });
    auth.send({ kind: "compacted", silent: true });
    expect(auth.step({ edited: ["package.json"] }).context).toContain("fresh briefing");
    expect(auth.step().context).toContain("dependency manifest changed");
    expect(auth.step()).toEqual({});
  });

  test("an edited manifest is logged once, with a reminder", () => {
    const { agent, messages } = project();
    const auth = agent("auth", { spawned });
    expect(auth.step({ edited: ["web/package.json"] }).context).toContain("dependency manifest changed");
    auth.step({ edited: ["web/package.json"] });
    expect(messages().slice(1)).toEqual(["auth: Changed dependency manifest: web/package.json"]);
  });

  test("a manifest counts under the name that its project gave it", () => {
    const { agent, messages, root } = project({ "api/Shop.csproj": "<Project/>\n" });
    const auth = agent("auth", { spawned });
    auth.step({ edited: ["requirements-dev.txt", "requirements/base.in", "docs/requirements.md", "ios/Podfile"] });
    utimesSync(join(root, "api/Shop.csproj"), new Date(), new Date(Date.now() + 60_000));
    auth.step(ran("dotnet add api package Serilog", false));
    expect(messages().slice(1)).toEqual([
      "auth: Changed dependency manifest: requirements-dev.txt, requirements/base.in, ios/Podfile",
      "auth: Changed dependency manifest: api/Shop.csproj",
    ]);
  });

  test("a package manager's run is logged only when it changed a manifest", () => {
    const { agent, messages, root } = project({ "package.json": "{}\n", "web/package.json": "{}\n" });
    const auth = agent("auth", { spawned });
    const change = (path, after) => utimesSync(join(root, path), new Date(), new Date(Date.now() + after));
    change("package.json", -1);
    expect(auth.step(ran("npm test", false))).toEqual({});
    expect(auth.step(ran("npm install", false))).toEqual({});
    change("web/package.json", 1000);
    auth.step(ran("cd web && npm install zod", false));
    expect(messages().slice(1)).toEqual(["auth: Changed dependency manifest: web/package.json"]);
  });
});
