import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { contentsOf } from "../support/files.ts";
import { sandbox } from "../support/fixture.ts";
import { BIN } from "../support/sandbox.ts";

export const SOON = { timeout: 30_000, interval: 50 };

export const block = (title, body = "Written by hand.") => `### [09:10] hand — ${title}\n\n${body}\n\n---\n`;
export const line = (message) => `${JSON.stringify({ t: "2026-03-02T09:10", s: "hand", m: message })}\n`;
export const titlesOf = ({ insights }) => insights.map((insight) => insight.title);

/** Appends to a checkout's own `.khala`, as an agent with only a shell would. */
export function byHand(checkout, name, text) {
  mkdirSync(join(checkout, ".khala"), { recursive: true });
  appendFileSync(join(checkout, ".khala", name), text);
}

/** A repository that the session `reader` has joined. */
export function project() {
  const box = sandbox();
  const root = box.repo();
  const json = (...args) => box.json(root, ...args);
  json("join", "reader");
  const [insights, stream] = ["insights.md", "stream.jsonl"].map((name) => join(root, ".khala", name));
  return {
    box,
    root,
    insights,
    stream,
    json,
    run: (...args) => box.khala(root, args),
    share: (title, body = `About ${title}.`, ...more) => json("share", title, body, "--as", "writer", ...more),
    news: () => json("news", "--as", "reader"),
    titles: () => titlesOf(json("insights")),
    messages: () => json("stream", "--all").stream.map(({ m }) => m),
    /** The files anywhere in the sandbox that hold the text. */
    holders: (text) => contentsOf(box.dir).flatMap(([path, bytes]) => (bytes.includes(text) ? path : [])),
  };
}

/** The real MCP server, joined under a name. */
export async function server({ box, root }, name) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd: root, env: box.env }),
  );
  onTestFinished(() => client.close());
  const call = async (tool, input) => (await client.callTool({ name: tool, arguments: input })).content[0].text;
  await call("join", { name });
  return { call, close: () => client.close() };
}
