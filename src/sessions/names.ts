import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../format/hash.ts";
import { LIMITS } from "../format/limits.ts";
import { readText, replaceFile, statOf } from "../store/files.ts";
import { createFirst, numbersIn } from "../store/numbered-files.ts";
import type { Project } from "../store/project.ts";
import { type Roster, rosterOf } from "./roster.ts";

/** The time that a winner has to put its new name into its profile. */
const GRACE_MS = 30_000;
const KEPT_HOLDERS = 64;
const RELEASED = "released";

/** Who holds which name. Each name has a folder with a numbered file for each holder; of racers, one creates the next. */
class Names {
  readonly #folder: string;
  readonly #roster: Roster;

  constructor(project: Project) {
    this.#folder = join(project.place.state, "names");
    this.#roster = rosterOf(project);
  }

  /** The name itself if no live session has it, else the first free one of `name-2`, `name-3` and so on. */
  take(wanted: string, key: string): string {
    for (let count = 1; ; count++) {
      const suffix = count === 1 ? "" : `-${count}`;
      const name = [...wanted].slice(0, LIMITS.name - suffix.length).join("") + suffix;
      if (this.#tryToTake(name, key)) return name;
    }
  }

  handOver(name: string, from: string, to: string): void {
    const { path, holder } = this.#lastHolder(name);
    if (holder === from) replaceFile(path, to);
  }

  release(name: string, key: string): void {
    this.handOver(name, key, RELEASED);
  }

  /** The key of the session that took the name last, live or not. */
  holder(name: string): string | undefined {
    const { holder } = this.#lastHolder(name);
    return holder && this.#roster.profile(holder) ? holder : undefined;
  }

  #tryToTake(name: string, key: string): boolean {
    const folder = this.#folderOf(name);
    mkdirSync(folder, { recursive: true });
    const { number, path, holder } = this.#lastHolder(name);
    if (holder !== undefined && holder !== key && holder !== RELEASED) {
      const member = holder ? this.#roster.member(holder) : undefined;
      const hasName = member?.name.toLowerCase() === name.toLowerCase() && member.state !== "left";
      if (hasName ? member.presence !== "gone" : Date.now() - (statOf(path)?.mtimeMs ?? 0) < GRACE_MS) return false;
    }
    if (!createFirst(join(folder, String(number + 1)), key)) return false;
    rmSync(join(folder, String(number - KEPT_HOLDERS)), { force: true });
    return true;
  }

  #lastHolder(name: string): { number: number; path: string; holder: string | undefined } {
    const folder = this.#folderOf(name);
    const number = Math.max(0, ...numbersIn(folder));
    const path = join(folder, String(number));
    return { number, path, holder: readText(path)?.replace(/\W/g, "") };
  }

  #folderOf(name: string): string {
    return join(this.#folder, hash(name.normalize().toLowerCase()));
  }
}

export function sessionNames(project: Project): Names {
  return project.state(Names);
}
