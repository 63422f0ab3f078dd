import {
  anyOf,
  isCalledSecret,
  isLabelledPublic,
  NAMED_AFTER,
  PREPOSITION,
  type Surroundings,
  wordsAfter,
  wordsBefore,
} from "./secret-context.ts";
import { isCode, isSecretValue, isStandIn, looksLikePassword } from "./secret-values.ts";
import { isPlainWord, isScrambled } from "./secret-words.ts";

/** Finds the passwords that stand loose in a sentence. The less a word looks like one, the more its sentence must say. */

/** A word with a digit, a sign or a capital inside it, and any word that something hands over. */
export const ODD_WORD =
  /(?<=^|[\s"'`(=:/|,>])(?:(?=[A-Za-z._-]{0,63}[\d!@#$%^&*]|[A-Za-z]{0,63}[a-z][A-Z])|(?<=(?:\b(?:is|was|enter|type)|[,:]) ["'`]?| \(|\w\/|pass `))(?<secret>[\w!@#$%^&*+?~][\w!@#$%^&*+?~.-]{4,62}[\w!#$%^&*])(?=[.,;:)`"']{0,3}(?:\s|$)|["'`]|@[a-z])/g;
export const ODD_WORD_HINT = /[A-Za-z][-._]?[\d!@#$%^&*]|pass|pw|secret|token|key|auth|cred|crypt/i;

const PASSWORD_WORD = anyOf(String.raw`\w*pass(?:word|wort|wd|phrase|code) \w*pwd? psk wpa\d? secret cred credential
  contraseña senha wachtwoord пароль`);
const LOGIN_WORD = anyOf(String.raw`\w*pass \w*auth authenticate login logon admin root username sqlplus signed logged
  (?:en|de)crypt(?:ed)? acl secure`);
/** `Issue#123`, `Cipher#update2`, `Ben@host2`, `Width*2`, `a&b=1`, `Caf%C3%A9`, `Outer$Inner1`. */
const CODE_WITH_SIGN = /^[\w-]+(?:#\d+|[#@][a-z_][\w-]*|\$\w+)$|[*^&?]|%[\dA-F]{2}/;

/** Khala's own ids stand beside any title, also one about passwords. */
const ENTRY_ID = /^(?![a-z]{4,}\d+$)[a-z\d]{8}$/;

export function isLoosePassword(value: string, around: Surroundings): boolean {
  const { before, after } = around;
  const isMadeUp = looksLikePassword(value);
  // Hexadecimal is mostly a commit, and has a rule of its own. `GHSA-49wc-4hcv` is a ticket.
  const isRandom =
    isScrambled(value) && /^(?![A-Z]{3,}-)[A-Za-z\d-]+$/.test(value) && /[g-z]/.test(value) && !isCode(value);
  if ((!isMadeUp && !isRandom) || ENTRY_ID.test(value)) return isHandedOver(value, around);
  // So have passwords in URLs.
  if (isStandIn(value) || isLabelledPublic(before) || /:\/\/\S*$/.test(before)) return false;
  // A word such as `Gl4cier!88` is rarely anything else.
  if (/[!@#$%^&*]/.test(value) && /^[^.]*[A-Z][^.]*$|!./.test(value) && !CODE_WITH_SIGN.test(value)) return true;
  const words = wordsBefore(before);
  if (PREPOSITION.test(words.at(-1) ?? "")) return false;
  if ([...words, ...wordsAfter(after)].some((word) => PASSWORD_WORD.test(word))) return true;
  if (/(?:^| )-[pPwWak] ?["']?$/.test(before) || /^[^\n.]{0,60}sudo -S/.test(after) || NAMED_AFTER.test(after))
    return true;
  if (isRandom && isCalledSecret(around, "nearby")) return true;
  const isLogin = words.some((word) => LOGIN_WORD.test(word)) || /@[\w.-]+ (?:and|with) $/.test(before);
  return isLogin && /[A-Z]/.test(value);
}

/** The password itself is the subject, as in "the password for …", and not "the password column". */
const ABOUT_PASSWORD =
  /(?:pass(?:word|wd|phrase|code)|\bpwd?|user.{0,24}\bpass)(?:\W{1,3}$|[,.)]| (?:for|of|on|in|to|from|that|which|is|was|got|has|lives|changed|expired)\b)[^;\n]*$/i;
const HANDS_OVER =
  /(?:\b(?:is|was|enter|type|now|(?:from \S{1,40}|set|changed) to)|value:|pass|pw| [-–—]) ["'`]?$|\bis \w+\/$|password(?: \S{1,30}){0,3} \(["'`]?$/i;

/** "When asked for the password, enter vagrant": any word will do that is neither an everyday one nor code. */
function isHandedOver(value: string, { before, after }: Surroundings): boolean {
  if (!HANDS_OVER.test(before) || isPlainWord(value) || !isSecretValue(value, "password", "assigned")) return false;
  if (/\b(?:enter|type) \W?$/.test(before) && /^\W? (?:at|as|for|when)\b[^.]{0,30}password/.test(after)) return true;
  const isAboutPassword = wordsBefore(before).some((word) => PASSWORD_WORD.test(word) || word === "pass");
  return isAboutPassword && ABOUT_PASSWORD.test(before) && !isLabelledPublic(before);
}
