import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { appendOnce, readText, stampOf, statOf } from "./files.ts";

/** A set of keys or ids that any process may add to: a file with one on each line. */
export class TokenList {
  readonly path: string;
  #cached: { stamp: string; tokens: ReadonlySet<string> } | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** One stat while the file is unchanged. */
  read(): ReadonlySet<string> {
    const stamp = stampOf(statOf(this.path));
    if (this.#cached?.stamp !== stamp) {
      this.#cached = { stamp, tokens: new Set(readText(this.path)?.match(/^[\w-]+$/gm)) };
    }
    return this.#cached.tokens;
  }

  add(tokens: readonly string[]): void {
    if (tokens.length === 0) return;
    mkdirSync(dirname(this.path), { recursive: true });
    appendOnce(this.path, `${tokens.join("\n")}\n`);
  }

  clear(): void {
    rmSync(this.path, { force: true });
  }
}
