import assert from "node:assert/strict";
import { join } from "node:path";
import { shellQuote } from "../src/install/machine.ts";
import { ClaudeSession, call } from "../test/support/claude.ts";
import { Client } from "../test/support/clients/client.ts";
import { codex } from "../test/support/clients/codex.ts";
import type { Driver } from "../test/support/clients/driver.ts";
import { gemini } from "../test/support/clients/gemini.ts";
import { opencode } from "../test/support/clients/opencode.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";
import { idle } from "./hosted.ts";
import { NOTES, type Site, withSite } from "./site.ts";
import { emptyScript, median } from "./timing.ts";

const SIZE = 10_000;
/** One client can be a millisecond quicker than the next for its whole life, so there are several sets of them. */
const SETS = 5;
const ROUNDS = 12;
const CALLS_IN_TURN = 10;

const VARIANTS = ["no hook", "Khala", "empty server", "empty Node hook"] as const;
type Variant = (typeof VARIANTS)[number];

/** Takes the place of Khala's installed code, so that the client does all the same work. */
const EMPTY_SERVER = `require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "empty", version: "1" };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    "tools/list": { tools: [] },
    "tools/call": { content: [{ type: "text", text: "" }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

function record(figures: Figures, host: string, times: Map<Variant, number[]>): void {
  // A call takes longer as its conversation grows, so each is compared with the call at the same place.
  const over = (own: Variant, other: Variant): number =>
    median((times.get(own) as number[]).map((ms, at) => ms - (times.get(other)?.[at] as number)));
  const set = (column: string, ms: number): void => figures.set(TABLES.hosts, host, column, ms);
  set("no hook", median(times.get("no hook") as number[]));
  for (const variant of times.keys()) if (variant !== "no hook") set(`added by ${variant}`, over(variant, "no hook"));
  if (times.has("empty server")) set("Khala over empty server", over("Khala", "empty server"));
}

/** The clients stay open and take turns, so that whatever else the machine does falls on all alike. */
async function compareInClaude({ cwd }: Site, times: Map<Variant, number[]>): Promise<void> {
  const clients: { variant: Variant; box: Sandbox; session: ClaudeSession }[] = [];
  try {
    for (const variant of VARIANTS) {
      const box = new Sandbox();
      if (variant === "Khala" || variant === "empty server") box.json(cwd, "install", "claude");
      if (variant === "empty server") box.write(box.home, { ".local/share/khala/app/khala.cjs": EMPTY_SERVER });
      if (variant === "empty Node hook") {
        const command = [process.execPath, emptyScript(box)].map(shellQuote).join(" ");
        const hooks = { PostToolBatch: [{ hooks: [{ type: "command", command }] }] };
        box.write(box.home, { ".claude/settings.json": JSON.stringify({ hooks }) });
      }
      const session = await ClaudeSession.start(box, cwd);
      clients.push({ variant, box, session });
      const [first] = await session.turn(variant === "Khala" ? "/khala claude" : "Hello");
      assert.equal(first?.added.includes("past-"), variant === "Khala");
      times.set(variant, times.get(variant) ?? []);
    }
    await idle(SIZE);
    for (let round = 0; round < ROUNDS; round++) {
      const files = NOTES.slice((round * CALLS_IN_TURN) % NOTES.length).slice(0, CALLS_IN_TURN);
      for (const { variant, session } of clients) {
        const requests = await session.turn(
          "Go on",
          ...files.map((file) => call("Read", { file_path: join(cwd, file) })),
        );
        times
          .get(variant)
          ?.push(...requests.slice(1).map(({ at }, index) => at - (requests[index]?.answeredAt as number)));
      }
    }
    for (const { session } of clients) assert.ok(!session.events.some(({ outcome }) => outcome === "error"));
  } finally {
    for (const { box, session } of clients) await session.close().finally(() => box.remove());
  }
}

async function timeCalls(driver: Driver, { box, cwd }: Site, withKhala: boolean): Promise<number[]> {
  const client = await Client.start(driver, box, cwd);
  try {
    if (withKhala) box.json(cwd, "install", driver.host);
    const reads = NOTES.slice(0, 25).map((file) => ({ read: join(cwd, file) }));
    const steps = [() => idle(SIZE).then(() => ({ read: join(cwd, "jottings/page-39.txt") })), ...reads];
    const { requests } = await client.run(withKhala ? `${driver.command} ${driver.host}` : "Hello", { steps });
    assert.equal(requests[0]?.text.includes("past-"), withKhala);
    return requests.slice(2).map(({ at }, index) => at - (requests[index + 1]?.at as number));
  } finally {
    await client.stop();
  }
}

/** The time from one model answer to the next request, with a file read between them. */
export function measureClaude(corpus: Corpus, figures: Figures): Promise<void> {
  return withSite(corpus, SIZE, async (site) => {
    const times = new Map<Variant, number[]>();
    for (let set = 0; set < SETS; set++) await compareInClaude(site, times);
    record(figures, "claude", times);
  });
}

/** The time from request to request in the other clients, first without Khala and then with it. */
export function measureHosts(corpus: Corpus, figures: Figures): Promise<void> {
  return withSite(corpus, SIZE, async (site) => {
    for (const driver of [codex, gemini, opencode]) {
      const times = new Map<Variant, number[]>();
      for (const variant of ["no hook", "Khala"] as const) {
        times.set(variant, await timeCalls(driver, site, variant === "Khala"));
      }
      record(figures, driver.host, times);
    }
  });
}
