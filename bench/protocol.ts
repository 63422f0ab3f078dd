import assert from "node:assert/strict";
import { join } from "node:path";
import { ClaudeSession, call, khalaTool, type ModelRequest, type Step } from "../test/support/claude.ts";
import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";
import { type Site, withSite } from "./site.ts";
import { median } from "./timing.ts";

const SIZE = 50;
const TURNS = 30;

/** What the scripted model does to take part. */
interface Way {
  isInstalled?: boolean;
  opening: string;
  join: Step[];
  read: Step[];
  write(turn: number): Step[];
}

interface Turn {
  requests: number;
  bytes: number;
}

const hasNews = (turn: number): boolean => turn % 5 === 2;
const writes = (turn: number): boolean => turn % 10 === 0;
const bytesOf = (requests: ModelRequest[]): number => Buffer.byteLength(requests.map(({ added }) => added).join(""));
const NOTHING: Way = { opening: "Hello", join: [], read: [], write: () => [] };

function byHand({ khala }: Site): Way {
  const shell = (command: string): Step => call("Bash", { command });
  const log = (message: string): Step =>
    shell(`echo '{"t":"2026-01-01T10:00","s":"me","m":"${message}"}' >> .khala/stream.jsonl`);
  const read = [call("Read", { file_path: join(khala.folder, "insights.md") })];
  return {
    ...NOTHING,
    join: [...read, shell("tail -n 100 .khala/stream.jsonl"), shell("date"), log("Session joined. Working on: me")],
    read,
    write: (turn) => [
      shell("date"),
      shell(`printf '\\n### [10:00] me — Finding ${turn}\\n\\nIt holds.\\n\\n---\\n' >> .khala/insights.md`),
      log(`Finding ${turn}`),
    ],
  };
}

const withKhala: Way = {
  ...NOTHING,
  isInstalled: true,
  opening: "/khala me",
  write: (turn) => [khalaTool("share", { title: `Finding ${turn}`, body: "It holds." })],
};

/** Turn 0 joins. Returns each turn's cost, and the size of the last request. */
function play(corpus: Corpus, wayIn: (site: Site) => Way, turns: number): Promise<{ costs: Turn[]; size: number }> {
  return withSite(corpus, SIZE, async (site) => {
    const way = wayIn(site);
    if (way.isInstalled) site.box.json(site.cwd, "install", "claude");
    const session = await ClaudeSession.start(site.box, site.cwd, { args: ["--allowedTools", "Bash"] });
    try {
      const played = [await session.turn(way.opening, ...way.join)];
      for (let turn = 1; turn <= turns; turn++) {
        const news = hasNews(turn) && site.makeNews();
        const requests = await session.turn("Go on", ...way.read, ...(writes(turn) ? way.write(turn) : []));
        if (news && way !== NOTHING) assert.ok(requests.at(-1)?.all.includes(news));
        played.push(requests);
      }
      const costs = played.map((requests) => ({ requests: requests.length, bytes: bytesOf(requests) }));
      return { costs, size: Buffer.byteLength(JSON.stringify(played[1]?.[0]?.body)) };
    } finally {
      await session.close();
    }
  });
}

/** What taking part adds to a conversation, over the same turns with no Khala at all. */
export async function measureProtocol(corpus: Corpus, figures: Figures): Promise<void> {
  const bare = await play(corpus, () => NOTHING, TURNS);
  for (const [column, wayIn] of Object.entries({ "by hand": byHand, Khala: () => withKhala })) {
    const { costs } = await play(corpus, wayIn, TURNS);
    const extra = (key: keyof Turn, counts: (turn: number) => boolean = () => true): number[] =>
      costs.flatMap((cost, turn) => (counts(turn) ? cost[key] - (bare.costs[turn] as Turn)[key] : []));
    const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
    const isQuiet = (turn: number): boolean => !hasNews(turn) && !writes(turn);
    const record = (row: string, value: number): void => figures.set(TABLES.protocol, row, column, value);
    record("extra requests in all", sum(extra("requests")));
    record("extra bytes in all", sum(extra("bytes")));
    record("extra requests, a turn with news (most)", Math.max(...extra("requests", hasNews)));
    record("extra bytes, a turn with news (median)", median(extra("bytes", hasNews)));
    record("extra bytes, a turn without (most)", Math.max(...extra("bytes", isQuiet)));
  }
  const unjoined = await play(corpus, () => ({ ...NOTHING, isInstalled: true }), 1);
  figures.set(TABLES.protocol, "standing bytes, not joined", "Khala", unjoined.size - bare.size);
}
