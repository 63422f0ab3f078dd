import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import * as z from "zod/mini";
import { KhalaError } from "../errors.ts";
import { toName } from "../format/session-name.ts";
import { readJson, readText, replaceFile, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { cloneIdFile } from "./folder.ts";
import { Membership } from "./invite.ts";
import { Credentials } from "./server.ts";

const Settings = z.extend(Membership, {
  credentials: Credentials,
  /** Stands for the host name in the machine's name. */
  label: z.optional(z.string()),
  /** New with every `init` and `join`, each of which starts from a fresh ledger. */
  enrolment: z.uuid(),
});
export type Settings = z.infer<typeof Settings>;

/** Undefined while sync is off. */
export function loadSettings(place: Place): Settings | undefined {
  const path = settingsFile(place);
  const parsed = Settings.safeParse(readJson(path));
  if (parsed.success || !statOf(path)) return parsed.data;
  throw new KhalaError("sync-failed", `${path} is damaged. Run \`khala sync join\` with the invite again.`);
}

export function requireSettings(place: Place): Settings {
  const settings = loadSettings(place);
  if (settings) return settings;
  const next = "Turn it on with `khala sync init URL` or `khala sync join INVITE`.";
  throw new KhalaError("sync-failed", `Sync is off in ${place.root}. ${next}`);
}

export function saveSettings(place: Place, given: Omit<Settings, "enrolment">): Settings {
  if (!readText(cloneIdFile(place))) replaceFile(cloneIdFile(place), randomUUID());
  const settings = Settings.parse({ ...given, enrolment: randomUUID() });
  const path = settingsFile(place);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Many people keep their config folder in a repository of dotfiles.
  replaceFile(join(dirname(path), ".gitignore"), "*\n");
  replaceFile(path, `${JSON.stringify(settings, null, 2)}\n`, 0o600);
  return settings;
}

/** Whether there were any. */
export function removeSettings(place: Place): boolean {
  const existed = statOf(settingsFile(place)) !== undefined;
  rmSync(settingsFile(place), { force: true });
  return existed;
}

/** The suffix keeps apart clones and containers that share a host name, and copies of one clone or image. */
export function machineName(place: Place, { label }: Pick<Settings, "label">): string {
  const host = toName(hostname().replace(/\..*/, "").slice(0, 24)) ?? "machine";
  return `${label ?? host}-${digest(cloneOf(place), hostname()).slice(0, 4)}`;
}

export function settingsFile(place: Place): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  const chosen = process.platform === "win32" ? APPDATA : XDG_CONFIG_HOME;
  const config = chosen && isAbsolute(chosen) ? chosen : join(homedir(), ".config");
  return join(config, "khala", "sync", `${cloneOf(place).slice(0, 32)}.json`);
}

/** With the id, another repository cloned to the same path starts with sync off. With the path, so does a copy. */
function cloneOf(place: Place): string {
  return digest(readText(cloneIdFile(place)) ?? "", place.store);
}

function digest(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex");
}
