import { accessSync, constants } from "node:fs";
import { basename, dirname } from "node:path";
import { KhalaError, messageOf } from "../errors.ts";
import type { Entry, Unreadable } from "../format/entries.ts";
import { LIMITS } from "../format/limits.ts";
import { worktreesWithStore } from "../git/worktrees.ts";
import type { Check } from "../store/check.ts";
import { statOf } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import { scanLog } from "../store/scan.ts";
import { backupsOf } from "./backup.ts";
import { isStoreTracked } from "./ignore.ts";
import { counterpart } from "./import.ts";
import { leftoversOf } from "./rewrite.ts";
import { inWords, VANISHED_ADVICE, vanished } from "./vanished.ts";

const LINES_NAMED = 10;
const NEARLY_FULL = 0.8;
/** Secrets are looked for among this many of the latest entries. */
const SEARCHED_ENTRIES = 20_000;

/** What `khala doctor` says about a project's files. Changes nothing. */
export function storeChecks(project: Project): Check[] {
  const { store, state } = project.place;
  const backups = backupsOf(project);
  const worktrees = worktreesWithStore(project.place);
  const own = worktrees.flatMap((worktree) => backups.map(({ log }) => counterpart(worktree, log)));
  const checks = [
    ...[store, state].flatMap((folder) => attempt(() => checkWritable(folder))),
    ...[...backups.map(({ log }) => log), ...own].flatMap((log) => attempt(() => checkFile(log))),
    ...[project.place, ...worktrees].flatMap((each) => checkTracked(project, each.store)),
    ...backups.flatMap(({ copy }) =>
      attempt(() => (copy.stat() ? [...checkWritable(copy.path), ...checkRoom(copy)] : [])),
    ),
  ];
  if (checks.every(({ status }) => status !== "fail")) checks.push(...attempt(() => checkVanished(project)));
  if (checks.length > 0) return checks;
  return [
    {
      status: "ok",
      message: statOf(store) ? `The store in ${store} is sound.` : `The first session to join creates ${store}.`,
    },
  ];
}

function attempt(check: () => Check[]): Check[] {
  try {
    return check();
  } catch (error) {
    const fix = error instanceof KhalaError ? {} : { fix: "Give your user the right to read and write it." };
    return [{ status: "fail", message: messageOf(error), ...fix }];
  }
}

/** What does not exist yet needs a parent that it can be made in. */
function checkWritable(path: string): Check[] {
  if (!statOf(path)) return checkWritable(dirname(path));
  accessSync(path, constants.R_OK | constants.W_OK);
  return [];
}

function checkTracked(project: Project, store: string): Check[] {
  if (!project.place.git || basename(store) !== ".khala" || !isStoreTracked(project, store)) return [];
  const message = `Git tracks ${store}, so commits take along whatever is written there, secrets included.`;
  const fix = `Unless that is meant, run \`git rm -r --cached .khala\` in ${dirname(store)} and commit.`;
  return [{ status: "warn", message, fix }];
}

function checkRoom(log: Log<Entry>): Check[] {
  const checks: Check[] = [];
  const share = (log.stat()?.size ?? 0) / LIMITS.fileBytes;
  if (share > NEARLY_FULL) {
    const message = `${log.path} is at ${Math.floor(share * 100)}% of the size limit.`;
    checks.push({ status: "warn", message, fix: "Move it away to start a new one." });
  }
  for (const path of leftoversOf(log).filter((path) => statOf(path))) {
    checks.push({ status: "warn", message: `A purge or restore was cut off and left ${path}.`, fix: "Run it again." });
  }
  return checks;
}

function checkFile(log: Log<Entry>): Check[] {
  if (!log.stat()) return [];
  const checks = [...checkWritable(log.path), ...checkRoom(log)];
  const named: Unreadable[] = [];
  let [entryCount, unreadableCount] = [0, 0];
  scanLog(log, (entries, unreadable) => {
    named.push(...unreadable.slice(0, LINES_NAMED - named.length));
    unreadableCount += unreadable.length;
    entryCount += entries.length;
  });
  if (entryCount > LIMITS.fileRecords) {
    const message = `${log.path} holds ${entryCount} records, and the limit is ${LIMITS.fileRecords}.`;
    checks.push({ status: "fail", message, fix: "Move it away to start a new one." });
  }
  for (const { line, reason } of named) {
    const message = `${log.path}, line ${line} is unreadable: ${reason}.`;
    checks.push({ status: "warn", message, fix: "Mend or delete that line. The other entries are read." });
  }
  if (unreadableCount > LINES_NAMED) {
    const command = basename(log.path) === "insights.md" ? "insights" : "stream";
    const message = `${log.path} has at least ${unreadableCount} unreadable lines.`;
    checks.push({ status: "warn", message, fix: `\`khala ${command} --all --json\` lists them.` });
  }
  const leaks = log.last(SEARCHED_ENTRIES).entries.filter((entry) => log.format.redact(entry) !== entry);
  if (leaks.length > 0) {
    const ids = leaks.slice(0, LINES_NAMED).map(({ id }) => id);
    const message = `${log.path} holds what looks like a secret, written by hand. Khala hides it, but the file does not.`;
    checks.push({ status: "warn", message, fix: `Change the secret, then run \`khala purge ${ids.join(" ")}\`.` });
  }
  return checks;
}

function checkVanished(project: Project): Check[] {
  const [insights = 0, stream = 0] = backupsOf(project).map((backup) => vanished(project, backup).count);
  if (insights + stream === 0) return [];
  const message = `${inWords({ insights, stream })} vanished from ${project.place.store}.`;
  return [{ status: "warn", message, fix: VANISHED_ADVICE }];
}
