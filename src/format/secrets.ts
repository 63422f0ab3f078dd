import { SECRET_WORD } from "./secret-names.ts";
import { RULES, type Rule } from "./secret-rules.ts";

const MARK = "[redacted]";
const CONTEXT_LENGTH = 100;
/** A short word, a commit or a time, with nothing around it. Most of an entry's keys are such, and no rule takes one. */
export const TOO_BARE = /^(?:[\w-]{0,13}|[\da-f]{40}|\d{4}-\d\d-\d\dT[\d:+.Z-]+)$/;

function apply({ pattern, accepts }: Rule, text: string): string {
  let result = "";
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const groups = match.groups ?? {};
    const secret = groups.secret ?? "";
    const start = pattern.lastIndex - secret.length;
    const around = {
      before: text.slice(Math.max(0, start - CONTEXT_LENGTH), start),
      after: text.slice(pattern.lastIndex, pattern.lastIndex + CONTEXT_LENGTH),
    };
    if (!secret.startsWith("[redacted") && (accepts?.(secret, around, groups) ?? true)) {
      result += text.slice(copied, start) + MARK;
      copied = pattern.lastIndex;
    } else if (start > match.index) {
      // A harmless value may hold a secret of its own: `auth: "password=…"`. The bound keeps this linear.
      pattern.lastIndex = Math.max(start, pattern.lastIndex - 256);
    }
  }
  return result + text.slice(copied);
}

/** Replaces each secret with a mark. `found` names the kinds, never the values. */
export function redact(given: string): { text: string; found: string[] } {
  return given.length < 8 || TOO_BARE.test(given) ? { text: given, found: [] } : applyRules(given);
}

export function applyRules(given: string): { text: string; found: string[] } {
  const found = new Set<string>();
  let text = given;
  // A mark can uncover the edge of a neighbouring secret, so the rules run until they find no more.
  for (let before = "", round = 0; before !== text && round < 8; round++) {
    before = text;
    for (const rule of RULES) {
      const next = rule.hint.test(text) ? apply(rule, text) : text;
      if (next !== text) found.add(rule.kind);
      text = next;
    }
  }
  return { text, found: [...found] };
}

/** Redacts every string in a JSON value, keys included, and adds the kinds to `found`. */
export function redactJson<T>(value: T, found: Set<string>, name = ""): T {
  if (typeof value === "string") {
    const result = redact(value);
    // The key may be all that marks the value as secret.
    const isNamed = result.found.length === 0 && name !== "" && SECRET_WORD.test(name);
    const kinds = isNamed ? redact(`${name}: ${JSON.stringify(value)}`).found : result.found;
    if (kinds.length === 0) return value;
    for (const kind of kinds) found.add(kind);
    return (isNamed ? MARK : result.text) as T;
  }
  if (Array.isArray(value)) return value.map((item) => redactJson(item, found, name)) as T;
  if (typeof value !== "object" || value === null) return value;
  const pairs = Object.keys(value).map((key) => [
    redactJson(key, found),
    redactJson(value[key as keyof T], found, key),
  ]);
  return found.size > 0 ? Object.fromEntries(pairs) : value;
}
