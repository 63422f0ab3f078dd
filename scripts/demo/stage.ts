import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { color, hasColor } from "../../src/cli/output.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { SHOP } from "./shop.ts";

export interface Direction {
  readonly print: (text: string) => void;
  /** Called ahead of each step. */
  readonly pause: () => Promise<void>;
}

interface Showing {
  /** Only the line that the user would see, without what the model gets. */
  readonly show?: "notice";
  readonly note?: string;
  readonly fails?: boolean;
}

export interface Actor {
  run(args: string[], showing?: Showing): Promise<string>;
  /** Returns the insight's id. */
  share(title: string, body: string, more?: string[]): Promise<string>;
  edit(path: string, before: string | RegExp, after: string): Promise<void>;
  git(...args: string[]): Promise<void>;
}

const WRITES_AS = /^(log|share|news|claim|resolve)$/;
const PAINTS: Record<string, (text: string) => string> = { auth: color.blue, db: color.green };
const WIDTH = 88;

/** Breaks a line at its spaces. Colour codes take no room. */
function rowsOf(words: string[]): string[] {
  const rows: string[][] = [[]];
  for (const word of words) {
    const row = rows.at(-1) as string[];
    if (row.length > 0 && stripVTControlCharacters([...row, word].join(" ")).length > WIDTH) rows.push([word]);
    else row.push(word);
  }
  return rows.map((row) => row.join(" "));
}

/** A throwaway project, with sessions that act in it through the built CLI. */
export class Stage {
  readonly root: string;
  readonly #box: Sandbox;
  readonly #direction: Direction;
  #scenes = 0;

  constructor(box: Sandbox, direction: Direction) {
    this.root = box.repo("storefront", SHOP);
    this.#box = box;
    this.#direction = direction;
  }

  async scene(title: string, remark: string): Promise<void> {
    await this.#direction.pause();
    this.#direction.print(`\n${color.bold(`${++this.#scenes}. ${title}`)}\n   ${color.dim(remark)}\n`);
  }

  /** With a branch it works in a worktree of its own, and otherwise in the main checkout. */
  actor(name: string, branch?: string): Actor {
    const { print, pause } = this.#direction;
    const cwd = branch ? this.#box.worktree(this.root, branch) : this.root;
    const paint = PAINTS[name] ?? color.magenta;
    const label = paint(color.bold(name.padStart(7)));

    const run = async (words: string[], { show, note, fails = false }: Showing = {}): Promise<string> => {
      await pause();
      const args = WRITES_AS.test(words[0] ?? "") ? [...words, "--as", name] : words;
      const typed = args.map((word) => (word.includes("`") ? `'${word}'` : word.includes(" ") ? `"${word}"` : word));
      print(`${label} $ ${rowsOf(["khala", ...typed]).join(" \\\n              ")}`);
      const env = { FORCE_COLOR: hasColor ? "1" : "0" };
      const { status, stdout, stderr } = this.#box.khala(cwd, args, { env });
      if ((status !== 0) !== fails) throw new Error(`khala ${args.join(" ")} exited with ${status}: ${stderr}`);
      const parts = [
        show ? "" : stdout.trimEnd(),
        stderr && color.yellow(stderr.trimEnd()),
        note && color.dim(`(${note})`),
      ];
      for (const line of parts.filter(Boolean).join("\n").split("\n")) {
        for (const row of rowsOf(line.split(" "))) print(`        ${paint("│")} ${row}`);
      }
      return stripVTControlCharacters(stdout);
    };
    return {
      run,
      share: async (title, body, more = []) =>
        (await run(["share", title, body, ...more])).match(/(\w+)\.\s*$/)?.[1] ?? "",
      edit: async (path, before, after) => {
        await pause();
        writeFileSync(join(cwd, path), readFileSync(join(cwd, path), "utf8").replace(before, after));
        print(`${label}   ${color.dim(`edits ${path}`)}`);
      },
      git: async (...args) => {
        await pause();
        this.#box.git(cwd, ...args);
        print(`${label} $ git ${args.join(" ")}`);
      },
    };
  }
}
