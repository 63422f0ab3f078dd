import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { locate } from "../../src/git/locate.ts";
import { loggedErrors } from "../../src/store/error-log.ts";
import { Client } from "../support/clients/client.ts";
import type { Driver } from "../support/clients/driver.ts";
import { Sandbox } from "../support/sandbox.ts";

const FILES = ["notes.txt", "billing/tax.txt", "claimed.txt", "contested.txt"];
export const ON_AN_ERROR = "EADDRINUSE means that the watcher still runs";

/** A project with Khala installed, a sibling called `scout` in the main checkout, and real clients in worktrees. */
export class Stage {
  // Codex's sandbox leaves /tmp writable, which would hide that it cannot write to the main checkout.
  readonly #parent = mkdtempSync(join(existsSync("/var/tmp") ? "/var/tmp" : tmpdir(), "khala 집-"));
  readonly box = new Sandbox(this.#parent);
  readonly main = this.box.repo("project", Object.fromEntries(FILES.map((file) => [file, "first\nsecond\n"])));
  readonly #clients: Client[] = [];

  async client(driver: Driver) {
    const client = await Client.start(driver, this.box, this.box.worktree(this.main, `on-${driver.host}`));
    this.#clients.push(client);
    this.khala("install", driver.host);
    return client;
  }

  khala(...args: string[]) {
    return this.box.json(this.main, ...args);
  }

  /** The sibling shares an insight whose body is `Body of TITLE.` */
  share(title: string) {
    this.khala("share", title, bodyOf(title), "--as", "scout");
  }

  /** More insights than a briefing holds and enough for a stored index, the oldest of them about `path` and the next `ON_AN_ERROR`. */
  crowd(title: string, path: string) {
    const block = (heading: string, index: number, paths: string[]) => {
      const meta = JSON.stringify({ id: `old${index}`.padEnd(8, "x"), at: new Date(2026, 0, 1, 0, index), paths });
      return `### [09:00] veteran — ${heading}\n\n${bodyOf(heading)}\n\n<!-- khala ${meta} -->\n\n---\n\n`;
    };
    const filler = Array.from({ length: 320 }, (_, index) =>
      block(index === 0 ? ON_AN_ERROR : `Module ${index} has a quirk`, index + 1, []),
    );
    mkdirSync(join(this.main, ".khala"));
    writeFileSync(join(this.main, ".khala/.gitignore"), "*\n");
    writeFileSync(join(this.main, ".khala/insights.md"), [block(title, 0, [path]), ...filler].join(""));
  }

  /** What `session` has written to the main checkout's stream. */
  messages(session: string): string[] {
    const lines = readFileSync(join(this.main, ".khala/stream.jsonl"), "utf8").trim().split("\n");
    return lines.map((line) => JSON.parse(line)).flatMap(({ s, m }) => (s === session ? [m] : []));
  }

  /** What Khala has failed to do in the background, as `khala doctor` would show it. */
  errors() {
    return loggedErrors(locate(this.main)).filter(({ root }) => root === this.main);
  }

  /** Each live session but the sibling, as `NAME PRESENCE`. */
  live(): string[] {
    const { sessions } = this.khala("status");
    const others = sessions.filter(({ name, presence }) => name !== "scout" && presence !== "gone");
    return others.map(({ name, presence }) => `${name} ${presence}`).sort();
  }

  async close() {
    for (const client of this.#clients) await client.stop();
    this.box.remove();
    rmdirSync(this.#parent);
  }
}

export const bodyOf = (title: string) => `Body of ${title}.`;

export const copies = (text: string, part: string) => text.split(part).length - 1;
