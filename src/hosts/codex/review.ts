import { createHash } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../errors.ts";
import { parseToml } from "../../install/toml-block.ts";
import type { Check } from "../../store/check.ts";
import { type Fields, record } from "../payload.ts";
import { hooks } from "./hooks.ts";

export const REVIEW_STEP =
  'Start codex once and trust Khala\'s hooks when it says "Hooks need review": until then it skips them without a word.';

interface HookState {
  readonly isEnabled: boolean;
  readonly isReviewed: boolean;
}

/** As Codex takes it: over the event's name and the definition, as JSON with sorted keys. */
function hashOf(eventName: string, hook: object): string {
  const sorted = (_key: string, value: unknown): unknown =>
    value === record(value)
      ? Object.fromEntries(Object.entries(record(value)).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return `sha256:${createHash("sha256")
    .update(JSON.stringify({ event_name: eventName, ...hook }, sorted))
    .digest("hex")}`;
}

/** What Codex has recorded about each of Khala's hooks, which it files under the hook's position. */
function hookStates(folder: string, config: Fields): HookState[] {
  const file = join(folder, "hooks.json");
  const installed = record(record(JSON.parse(readFileSync(file, "utf8"))).hooks);
  const states = record(record(config.hooks).state);
  return Object.entries(hooks).map(([event, hook]) => {
    const position = [installed[event]].flat().findIndex((group) => isDeepStrictEqual(group, hook));
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const key = `${name}:${position}:0`;
    const state = record(states[`${file}:${key}`] ?? states[`${join(realpathSync(folder), "hooks.json")}:${key}`]);
    return { isEnabled: state.enabled !== false, isReviewed: state.trusted_hash === hashOf(name, hook) };
  });
}

/** Only reads. Trust is the user's to give, in Codex. */
export function reviewCheck(folder: string): Check {
  const file = join(folder, "config.toml");
  let config: Fields;
  let states: HookState[];
  try {
    config = parseToml(readFileSync(file, "utf8"));
    states = hookStates(folder, config);
  } catch (error) {
    const message = `Cannot tell whether Codex trusts Khala's hooks: ${messageOf(error).split("\n")[0]}`;
    return { status: "warn", message, fix: `Mend config.toml or hooks.json in ${folder}, then run: khala install` };
  }
  if (record(config.features).hooks === false) {
    return { status: "fail", message: "Hooks are turned off in Codex", fix: `Remove features.hooks from ${file}.` };
  }
  if (states.some((state) => !state.isEnabled)) {
    return { status: "fail", message: "Some of Khala's hooks are turned off in Codex", fix: "Type /hooks in Codex." };
  }
  const waiting = states.filter((state) => !state.isReviewed).length;
  if (waiting === 0) return { status: "ok", message: "Codex has your review of Khala's hooks on record" };
  return { status: "warn", message: `${waiting} of Khala's hooks await your review in Codex`, fix: REVIEW_STEP };
}
