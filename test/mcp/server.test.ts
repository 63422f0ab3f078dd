import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { postNote } from "../../src/sessions/inbox.ts";
import { rosterOf } from "../../src/sessions/roster.ts";
import { sessionOf } from "../../src/sessions/siblings.ts";
import { sandbox } from "../support/fixture.ts";

const VERSION = "io.modelcontextprotocol/protocolVersion";
const clientInfo = { name: "test", version: "1" };

describe.each([
  {
    revision: "2025-06-18",
    opening: { method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    _meta: undefined,
  },
  {
    revision: "2026-07-28",
    opening: undefined,
    _meta: { [VERSION]: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} },
  },
])("under revision $revision", ({ opening, _meta }) => {
  const call = (name, input = {}) => ({ method: "tools/call", params: { name, arguments: input, _meta } });

  async function connect() {
    const box = sandbox();
    const root = box.repo();
    const server = box.start(root, ["mcp"]);
    onTestFinished(() => void server.kill("SIGKILL"));
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    let sent = 0;
    /** Sends all in one write, and returns the answers in the requests' order. */
    const ask = async (...requests) => {
      const numbered = requests.map((request) => ({ jsonrpc: "2.0", id: sent++, ...request }));
      server.stdin.write(numbered.map((request) => `${JSON.stringify(request)}\n`).join(""));
      const answers = [];
      for (const _ of requests) answers.push(JSON.parse((await lines.next()).value));
      return numbered.map(({ id }) => ({ ...answers.find((answer) => answer.id === id), id: undefined }));
    };
    if (opening) await ask(opening);
    return { ask, root, messages: () => box.json(root, "stream").stream.map(({ m }) => m) };
  }

  test("calls that are sent without waiting are carried out in order", async () => {
    const { ask, messages } = await connect();
    const shares = (...texts) => texts.map((message) => call("share", { message }));
    await ask(call("join", { name: "auth" }), ...shares("1", "2", "3"));
    await ask(...shares("4", "5"));
    expect(messages().slice(1)).toEqual(["1", "2", "3", "4", "5"]);
  });

  test("a notice that is due at a join comes with its briefing", async () => {
    const { ask, root } = await connect();
    const join = async () => (await ask(call("join", { name: "auth" })))[0].result.content[0].text;
    expect(await join()).not.toContain("Show the user");
    const { project } = new Khala(root);
    postNote(sessionOf(project, rosterOf(project).live()[0]), { key: "outage", notice: "Khala: not in sync" });
    expect(await join()).toMatch(/Show the user.*"Khala: not in sync"$/);
  });

  test.each([{ name: 7 }, { name: "share", arguments: "text" }, { name: "share", arguments: [] }, { arguments: null }])(
    "the malformed call %j gets an error, and the server carries on",
    async (params) => {
      const { ask } = await connect();
      const bad = { method: "tools/call", params: { ...params, _meta } };
      const [first] = await ask(bad);
      expect(first.error.code).toBeLessThan(0);
      await ask(call("join", { name: "auth" }));
      expect(await ask(bad)).toEqual([first]);
      expect((await ask(call("share", { message: "Still here" })))[0].result.isError).toBe(false);
    },
  );
});
