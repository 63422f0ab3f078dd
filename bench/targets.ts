import { digits, type Figures, TABLES } from "./figures.ts";
import { printTable } from "./table.ts";

type Target = [what: string, measured: number | undefined, most: number, peer?: number];

const [LARGE, LARGEST] = [/^10,000 ×/, /^100,000 ×/];

function targetsOf(figures: Figures): Target[] {
  const { hosts, protocol, tools, cli, starts, memory, warning, web, footprint, peers } = TABLES;
  const one = (table: string, row: string, column: string): number | undefined => figures.get(table, row, column);
  const worst = (table: string, rows: RegExp, columns = /×/): number | undefined => figures.most(table, rows, columns);
  const inNodeHooks = (ms?: number): number | undefined => {
    const nodeHook = one(hosts, "claude", "added by empty Node hook");
    return ms === undefined || nodeHook === undefined ? undefined : ms / nodeHook;
  };
  const conversation = (what: string, row: string, most: number): Target => [
    what,
    one(protocol, row, "Khala"),
    most,
    one(protocol, row, "by hand"),
  ];
  const peer = (column: string): number | undefined => one(peers, "claude-mem", column);
  return [
    [
      "Added per tool call in Claude Code, in empty Node hooks",
      inNodeHooks(one(hosts, "claude", "added by Khala")),
      0.2,
      inNodeHooks(peer("hook process, ms")),
    ],
    ["The same over a server that does nothing, ms", one(hosts, "claude", "Khala over empty server"), 1.5],
    conversation("Extra model requests to receive news", "extra requests, a turn with news (most)", 0),
    conversation("Bytes added by a turn without news", "extra bytes, a turn without (most)", 0),
    conversation("Standing bytes in a session that has not joined", "standing bytes, not joined", 1300),
    ["From an edit to the sibling's warning, ms", worst(warning, /./, /./), 220],
    ["MCP write at 10,000, ms", worst(tools, /^share, a message/, LARGE), 1],
    ["MCP search at 10,000, ms", worst(tools, /^recall, a query/, LARGE), 1, peer("search through MCP, ms")],
    ["MCP insight at 10,000, ms", worst(tools, /^share, an insight/, LARGE), 2],
    ["CLI share at any size, Node starts", worst(starts, /^share/), 3],
    ["CLI news at any size, Node starts", worst(starts, /^news/), 3],
    ["CLI search at 10,000, Node starts", worst(starts, /^search/, LARGE), 7],
    ["Spawned hook without news, Node starts", worst(starts, /^hook: .*no news/), 2],
    ["A first join at 10,000, Node starts", worst(starts, /^join|^hook: \/khala NAME/, LARGE), 6],
    ["Dashboard's first view at 100,000, Node starts", worst(web, /first view, in Node starts/, LARGEST), 40],
    ["Its memory then, MB", worst(web, /first view, MB/, LARGEST), 350],
    ["Any command at 100,000, MB", worst(memory, /./, LARGEST), 400],
    ["Any spawned hook after the first at 100,000, ms", worst(cli, /^hook: (?!\/khala NAME)/, LARGEST), 1000],
    ["Server's memory at 1,000, MB", one(footprint, "resident, MB", "1,000 insights"), 80, peer("resident, MB")],
  ];
}

/** Where a target covers several rows, sizes or numbers of sessions, the worst counts. */
export function printTargets(figures: Figures): void {
  const rows = targetsOf(figures).map(([what, measured, most, peer]) => [
    what,
    measured === undefined ? "" : digits(measured),
    digits(most),
    peer === undefined ? "" : digits(peer),
    measured === undefined ? "not run" : measured <= most ? "met" : "MISSED",
  ]);
  printTable(["Target", "Measured", "At most", "claude-mem, or by hand", "Result"], rows);
  console.log("\nFor the background checks' share of a core, run: npm run bench:overlap -- --cost");
}
