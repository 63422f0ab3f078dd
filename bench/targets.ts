import { digits, type Figures, TABLES } from "./figures.ts";
import { printTable } from "./table.ts";

type Target = [what: string, measured: number | undefined, most: number, peer?: number];

function targetsOf(figures: Figures): Target[] {
  const one = (table: string, row: string, column: string): number | undefined => figures.row(table, row).get(column);
  /** The worst figure of some rows, in the columns that match. */
  const worst = (table: string, rows: string[], columns = /./): number | undefined => {
    const cells = rows.flatMap((row) => [...figures.row(table, row)]).filter(([column]) => columns.test(column));
    return cells.length > 0 ? Math.max(...cells.map(([, value]) => value)) : undefined;
  };
  const ratio = (a?: number, b?: number): number | undefined =>
    a === undefined || b === undefined ? undefined : a / b;
  const bestPeer = (column: string): number | undefined => {
    const values = ["server-memory", "claude-mem"].flatMap((peer) => one(TABLES.peers, peer, column) ?? []);
    return values.length > 0 ? Math.min(...values) : undefined;
  };
  const { hosts, protocol, tools, starts, footprint, endurance } = TABLES;
  const [small, large, largest] = [/^100 /, /^10,000 /, /^100,000 /];
  const nodeHook = one(hosts, "claude", "added by empty Node hook");
  const conversation = (what: string, row: string, most: number): Target => [
    what,
    one(protocol, row, "Khala"),
    most,
    one(protocol, row, "by hand"),
  ];
  const write = (size: RegExp): number | undefined => worst(tools, ["share, a message, warm"], size);
  return [
    [
      "Added per tool call in Claude Code, in empty Node hooks",
      ratio(one(hosts, "claude", "added by Khala"), nodeHook),
      1 / 6,
      ratio(bestPeer("hook process, ms"), nodeHook),
    ],
    conversation("Extra model requests to receive news", "extra requests, a turn with news (most)", 0),
    conversation("Bytes added by a turn without news", "extra bytes, a turn without (most)", 0),
    conversation("Standing bytes in a session that has not joined", "standing bytes, not joined", 1300),
    ["MCP stream write at 10,000, ms", write(large), 0.3, bestPeer("write, ms")],
    ["MCP stream write at 100,000, ms", write(largest), 0.3],
    ["MCP search at 10,000, ms", worst(tools, ["recall, a query, warm"], large), 0.6, bestPeer("search, ms")],
    ["MCP insight with its near-duplicate check at 10,000, ms", worst(tools, ["share, an insight, warm"], large), 0.6],
    ["CLI share at any size, Node starts", worst(starts, ["share"]), 2],
    ["CLI news at any size, Node starts", worst(starts, ["news, none", "news, one"]), 2],
    ["CLI search at 100, Node starts", worst(starts, ["search"], small), 2],
    ["CLI search at 10,000, Node starts", worst(starts, ["search"], large), 6],
    ["Spawned hook without news at any size, Node starts", worst(starts, ["hook: after a tool, no news"]), 1.5],
    ["Server ready, Node starts", worst(footprint, ["ready, Node starts"]), 4],
    ["Server's resident memory at 1,000, MB", worst(footprint, ["resident, MB"]), 60],
    [
      "Server's memory after 100,000 hook calls, over that after 40,000",
      ratio(one(endurance, "resident, MB", "100,000"), one(endurance, "resident, MB", "40,000")),
      1.1,
    ],
    ["One machine to another on loopback, ms", worst(TABLES.sync, ["Append on one machine to file on the other"]), 50],
  ];
}

/** Where a row was measured with several numbers of sessions, the worst counts. */
export function printTargets(figures: Figures): void {
  const rows = targetsOf(figures).map(([what, measured, most, peer]) => [
    what,
    measured === undefined ? "" : digits(measured),
    digits(most),
    peer === undefined ? "" : digits(peer),
    measured === undefined ? "not run" : measured <= most ? "met" : "MISSED",
  ]);
  printTable(["Target", "Measured", "At most", "Best peer, or by hand", "Result"], rows);
}
