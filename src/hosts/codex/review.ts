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

/** What Codex has recorded about each of Khala's hooks, which it files under the hook's position. */
function hookStates(folder: string, config: Fields): Fields[] {
  const file = join(folder, "hooks.json");
  const installed = record(record(JSON.parse(readFileSync(file, "utf8"))).hooks);
  const states = record(record(config.hooks).state);
  return Object.entries(hooks).map(([event, hook]) => {
    const position = [installed[event]].flat().findIndex((group) => isDeepStrictEqual(group, hook));
    const key = `${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${position}:0`;
    return record(states[`${file}:${key}`] ?? states[`${join(realpathSync(folder), "hooks.json")}:${key}`]);
  });
}

/** Only reads. Trust is the user's to give, in Codex. */
export function reviewCheck(folder: string): Check {
  const file = join(folder, "config.toml");
  let config: Fields;
  let states: Fields[];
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
  if (states.some((state) => state.enabled === false)) {
    return { status: "fail", message: "Some of Khala's hooks are turned off in Codex", fix: "Type /hooks in Codex." };
  }
  const waiting = states.filter((state) => !state.trusted_hash).length;
  if (waiting === 0) return { status: "ok", message: "Codex has your review of Khala's hooks on record" };
  return { status: "warn", message: `${waiting} of Khala's hooks await your review in Codex`, fix: REVIEW_STEP };
}
