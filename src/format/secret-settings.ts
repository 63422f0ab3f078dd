import type { Surroundings } from "./secret-context.ts";
import type { Setting, Strength } from "./secret-values.ts";
import { isPlainWord } from "./secret-words.ts";

/** Decides whether what follows a name such as `password` is its value, or more of the sentence. */

export type Groups = Record<string, string | undefined>;

/** A name and a word with nothing between them. */
const BESIDE = /^,? $/;
/** After a value, the end of its clause, or where it is for. */
const CLAUSE_ENDS = /^(?:[.,;)|]{1,3}(?:\s|$)|[ \t]{0,8}(?:\r?\n|$)| [(|#]| (?:for|on|and (?:the )?user)\b)/;
/** "With password swordfish" and "the password swordfish works" give one. "The password zxcvbn rejects" does not. */
const BEFORE_GIVEN = /(?:\b(?:with|and|use|using|try|bind)(?: the)?|\b(?:user|username|login|-u) \S{1,40},?) \w+ $/i;
const AFTER_GIVEN = /^(?: (?:works|opens|unlocks|gets|lets)\b|\.?(?:\n|$)|\. )/;
const NAMES_A_FEATURE = /(?:forgot|reset|change|wrong|invalid|missing|no) password\W*$/i;
/** `dev-webhook-secret`, unless it is a header's name. */
const HYPHENATED = /^(?!x-)[a-z]+(?:-[a-z]+){2,}$/;

export function settingOf(secret: string, groups: Groups, strength: Strength, around: Surroundings): Setting {
  const { prefix = "", name = "", link = "", quote } = groups;
  const isBeside = BESIDE.test(link);
  // `PASSWORD 'x'` is SQL, but in `password "reset"` the quotes mark a word.
  const isMention = isBeside && !isUpperCase(name) && !prefix.includes("--") && isPlainWord(secret);
  if (quote !== undefined && !isMention) {
    if (quote !== "`") return "quoted";
    if (strength === "password" || (!isBeside && HYPHENATED.test(secret))) return "assigned";
  }
  if (link === ">" || (link === "=" && (isUpperCase(name) || strength === "password"))) return "assigned";
  return isGiven(secret, groups, strength, around) ? "assigned" : "prose";
}

/** In a sentence, a word is the value only if it is no everyday one. */
function isGiven(secret: string, groups: Groups, strength: Strength, { before, after }: Surroundings): boolean {
  const { prefix = "", name = "", suffix = "", link = "", quote } = groups;
  if (/^[\d ]+$/.test(secret) && /^(?:PIN|code)$/.test(name)) return true;
  const words = secret.split(" ");
  if (!quote && words.length > 2) return words.filter(isPlainWord).length * 2 <= words.length;
  if (isPlainWord(secret) || NAMES_A_FEATURE.test(before)) return false;
  const isVariable = isUpperCase(name) && prefix.endsWith("_");
  if (suffix === "s" || !/^[\p{L}_-]+$/u.test(secret)) return isVariable && CLAUSE_ENDS.test(after);
  // A flag, or a directive such as `requirepass`.
  const isOption = prefix.endsWith("-") || (name.startsWith("p") && /[a-z]$/.test(prefix));
  if (isVariable || isOption || quote === "`") return true;
  if (strength !== "password" && !(/^secret$/i.test(name) && secret.length >= 6)) return false;
  if (!BESIDE.test(link)) return strength === "password" || link === "=" || CLAUSE_ENDS.test(after);
  return BEFORE_GIVEN.test(before) || AFTER_GIVEN.test(after) || (link === ", " && after.startsWith(","));
}

function isUpperCase(name: string): boolean {
  return /^[A-Z_ -]+$/.test(name);
}
