import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, readText, replaceFile } from "../store/files.ts";
import { BYTES } from "./objects.ts";
import { type Git, gitIn } from "./run.ts";
import type { Scratch } from "./scratch.ts";

// No git command prints what a rebase in progress is about, so this reads its files. Its to-do list is meant for editing.

const PICK = /^((?:p|pick|r|reword|e|edit|s|squash|f|fixup)(?: -[cC])? )([0-9a-f]+)\b/gm;
/** Commands after which the commits are no longer replayed in one line. */
const BRANCHING = /^(?:t|reset|m|merge) /m;

/** The two commits that a rebase in progress joins. */
export function rebaseEnds(gitDir: string): [onto: string, tip: string] | undefined {
  const [onto, tip] = ["onto", "orig-head"].map((name) =>
    (readText(join(gitDir, "rebase-merge", name)) ?? readText(join(gitDir, "rebase-apply", name)))?.trim(),
  );
  return onto && tip ? [onto, tip] : undefined;
}

/** A commit that a rebase replays, as the trees before and after it. */
export interface Replayed {
  readonly id: string;
  readonly before: string;
  readonly after: string;
}

/** What Khala did to the to-do list. It lies in the rebase's own folder, which git removes at the end. */
interface Rewrite {
  /** The commit at which the rebase had stopped. */
  readonly stop: string;
  /** By the id of each commit that Khala put in the list, the one that it replaces. */
  readonly originals: Readonly<Record<string, string>>;
}

/** A rebase that has stopped at a commit, and replays the rest in one line. */
export class StoppedRebase {
  readonly #git: Git;
  readonly #file: string;
  readonly #stop: string;
  readonly #todo: string;
  readonly #rewrite: Rewrite | undefined;

  private constructor(git: Git, folder: string, stop: string, todo: string) {
    this.#git = git;
    this.#file = join(folder, "khala.json");
    this.#stop = stop;
    this.#rewrite = readJson<Rewrite>(this.#file);
    this.#todo = replacing(todo, this.#rewrite?.originals ?? {});
  }

  /** Undefined for any other state, such as `rebase --apply` or merges yet to be replayed. */
  static async read(checkout: string, gitDir: string): Promise<StoppedRebase | undefined> {
    const [git, folder] = [gitIn(checkout), join(gitDir, "rebase-merge")];
    const todo = readText(join(folder, "git-rebase-todo"));
    if (todo === undefined || BRANCHING.test(todo)) return undefined;
    const stop = await git(["rev-parse", "-q", "--verify", "REBASE_HEAD"], { mayDiffer: true });
    return new StoppedRebase(git, folder, stop.trim(), todo);
  }

  /** Whether `replace` has been called in this rebase. */
  get isRewritten(): boolean {
    return this.#rewrite !== undefined;
  }

  /**
   * The commit at which it stopped, and those still to come as the user listed them. Empty if one of them has no single
   * parent, or the rebase has gone on since `replace`.
   */
  async picks(): Promise<Replayed[]> {
    if (!this.#stop || this.#stop !== (this.#rewrite?.stop ?? this.#stop)) return [];
    const ids = [this.#stop, ...[...this.#todo.matchAll(PICK)].map(([, , id = ""]) => id)];
    const input = ids.map((id) => `${id}^1^{tree}\n${id}^{tree}\n${id}^2\n`).join("");
    const answers = (await this.#git(["cat-file", "--batch-check=%(objectname)"], { input })).split("\n");
    const found = answers.map((answer) => (answer.includes(" ") ? undefined : answer));
    const picks = ids.flatMap((id, index) => {
      const [before, after, secondParent] = found.slice(index * 3);
      return before && after && !secondParent ? { id, before, after } : [];
    });
    return picks.length === ids.length ? picks : [];
  }

  /** Has the rebase replay these changes, whose trees are in `scratch`, under the message and author of each `id`. */
  async replace(scratch: Scratch, picks: readonly Replayed[]): Promise<void> {
    const substitutes: Record<string, string> = {};
    for (const pick of picks) substitutes[pick.id] = await this.#commitLike(scratch, pick);
    if (picks.length > 0) {
      const pack = ["pack-objects", "-q", "--revs", "--local", "--stdout", "--window=0", "--missing=allow-any"];
      const input = await scratch.git(pack, { ...BYTES, input: `${Object.values(substitutes).join("\n")}\n` });
      await this.#git(["unpack-objects", "-q"], { ...BYTES, input });
    }
    const originals = Object.fromEntries(Object.entries(substitutes).map(([id, substitute]) => [substitute, id]));
    const rewrite: Rewrite = { stop: this.#stop, originals: { ...this.#rewrite?.originals, ...originals } };
    replaceFile(this.#file, JSON.stringify(rewrite));
    await scratch.withIndex(async (file) => {
      writeFileSync(file, replacing(this.#todo, substitutes));
      const env = { GIT_SEQUENCE_EDITOR: 'cp "$KHALA_TODO"', KHALA_TODO: file };
      await this.#git(["-c", "rebase.missingCommitsCheck=ignore", "rebase", "--edit-todo"], { env });
    });
  }

  /** The rebase makes the real commit from this one, with the user's own name as committer, hooks and signature. */
  async #commitLike(scratch: Scratch, { id, before, after }: Replayed): Promise<string> {
    const format = ["--pretty=format:%an%x00%ae%x00%ad%x00%B", "--date=raw", "--encoding=UTF-8"];
    const [name = "", email = "", date, input = ""] = (await this.#git(["log", "-1", ...format, id, "--"])).split("\0");
    const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
    return (await scratch.git(["commit-tree", after, "-p", await scratch.commit(before)], { env, input })).trim();
  }
}

function replacing(todo: string, ids: Readonly<Record<string, string>>): string {
  return todo.replace(PICK, (_, command: string, id: string) => command + (ids[id] ?? id));
}
