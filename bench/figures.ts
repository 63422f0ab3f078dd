import { printTable } from "./table.ts";

export function digits(value: number): string {
  return Math.abs(value) >= 100 ? Math.round(value).toLocaleString("en") : `${Number(value.toPrecision(3))}`;
}

/** Everything measured in this run, by table, row and column. */
export class Figures {
  readonly #tables = new Map<string, Map<string, Map<string, number>>>();

  set(table: string, row: string, column: string, value: number): void {
    const rows = this.#tables.get(table) ?? new Map<string, Map<string, number>>();
    this.#tables.set(table, rows.set(row, (rows.get(row) ?? new Map()).set(column, value)));
  }

  get(table: string, row: string, column: string): number | undefined {
    return this.#tables.get(table)?.get(row)?.get(column);
  }

  /** The highest figure in the rows and columns that match. */
  most(table: string, rows: RegExp, columns: RegExp): number | undefined {
    const cells = [...(this.#tables.get(table) ?? [])].flatMap(([row, each]) => (rows.test(row) ? [...each] : []));
    const values = cells.filter(([column]) => columns.test(column)).map(([, value]) => value);
    return values.length > 0 ? Math.max(...values) : undefined;
  }

  print(): void {
    for (const [title, rows] of this.#tables) {
      const columns = [...new Set([...rows.values()].flatMap((cells) => [...cells.keys()]))];
      const cell = (value: number | undefined): string => (value === undefined ? "" : digits(value));
      printTable(
        [title, ...columns],
        [...rows].map(([name, cells]) => [name, ...columns.map((column) => cell(cells.get(column)))]),
      );
    }
  }
}

export const TABLES = {
  library: "Library call, ms",
  hooks: "Claude Code's hook in the server, ms",
  codex: "Codex's hook in the server, ms",
  opencode: "Hook in the OpenCode plugin, ms",
  tools: "MCP tool, ms",
  cli: "Command, ms",
  starts: "Command, Node starts",
  memory: "Command's peak memory, MB",
  web: "Web route, ms",
  warning: "From an edit to the sibling's warning, ms",
  footprint: "Server",
  endurance: "Server over 100,000 hook calls",
  hosts: "Tool call in the real client, ms",
  protocol: "30 turns in Claude Code, 50 insights",
  peers: "Peer at 10,000 entries",
} as const;
