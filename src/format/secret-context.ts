import { isStandIn, looksGenerated, looksLikePassword, looksRandom } from "./secret-values.ts";

/** Finds the secrets that stand loose in a sentence: first by the value's shape, then by the words around it. */

/** The text on each side of a value, cut to a fixed length. */
export interface Surroundings {
  readonly before: string;
  readonly after: string;
}

/** A long word that is no part of a path, or Base64. */
export const LONE_VALUE =
  /(?<![\w+/~.$%#\\-])(?=[\w+/~.$-]{16})(?<secret>[A-Za-z\d+/]{40}(?![\w+/=.-])|[A-Za-z\d+/]{20,4096}==?|[\w+~.$-]{15,4096}[\w-](?![\w/-]))/g;

const PUBLIC_LABEL =
  /(?:(?:\b|_|uu?)ids?|hash|digest|checksum|integrity|sha\d*|h1|etag|nonce|cursor|base64|fingerprint|address|user|(?:public|publishable|idempotency|cache|site)[ _-]?key|(?:page|next)_?token|ssh-\w+|nistp\d+)(?: is)?\W{0,4}$/i;
const PUBLIC_SHAPE = /^(?:sha\d+-|pk[_.]|phc_|cs_|price_|Qm|0x[\da-fA-F]{40}$)|\.[a-z]{2,4}$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const HEX = /^(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]+$/i;
const LICENCE = /^(?=.*\d)(?=.*[A-Z])[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){3,}$/;

/** So many vendors make tokens that no list is complete. A long random word is one; others need a telling word. */
export function isLoneSecret(value: string, around: Surroundings): boolean {
  if (PUBLIC_SHAPE.test(value) || PUBLIC_LABEL.test(around.before) || /[a-z]Id\W{0,4}$/.test(around.before))
    return false;
  const bare = value.replace(/^[a-z]{2,10}[_-]|^[a-z]{1,3}\./, "");
  if (looksGenerated(bare) && bare.length >= 32) return true;
  // Commits and rows are named like this all day, so the telling word must plainly be about the value.
  if (UUID.test(value) || /^[\da-f]{40}$/.test(value)) return isCalledSecret(around, "plainly");
  // `cus_4Rk2VxM9dLw4Tz` is an id.
  if (bare !== value && bare.length < 20) return false;
  const isOpaque = HEX.test(bare) || LICENCE.test(bare) || looksGenerated(bare) || isRandomRun(bare);
  return isOpaque && isCalledSecret(around, "nearby");
}

function isRandomRun(value: string): boolean {
  return /^(?:[a-z\d]{20,}|[A-Z\d]{16,})$/.test(value) && looksRandom(value) && /\d\D+\d\D+\d/.test(value);
}

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})s?$`);

const TELLING = anyOf(`\\w*(?:token|secret|password|passwd) (?:api|access|private|app|auth)?key passphrase
  passcode pw pat cred credential bearer authorization authenticate login cookie appid psk salt pepper 토큰 키`);
/** What else a random value can be. */
const PUBLIC = anyOf(String.raw`id uuid guid hash hashed digest checksum sha\d* md5 etag nonce fingerprint thumbprint
  commit rev revision fix fixed merge merged revert reverted tree blob head tag trace span request row record order job
  run build image container contract address tx transaction user customer org team tenant account file object bucket migration`);
/** Before "key" or "token", these make it one that opens nothing. */
export const NOT_A_CREDENTIAL = anyOf(`public publishable idempotency cache primary foreign partition sort site
  duplicate unique row object file s3 redis lookup map shard dedupe? lock issue project gpg pgp host
  page next continuation cancel cancellation design`);
const PREPOSITION = anyOf("in at by on of for from since after before until between see");
/** Opens a phrase that says whose secret it is: "the token for the test user is …". */
const OWNER = anyOf("for of on to in at from that which we i");
const LINK = anyOf("is was are be now to holds contains reads equals use value");
const MOST_WORDS = 9;

/** The words of the sentence so far, with identifiers taken apart. */
function wordsBefore(before: string): string[] {
  const sentence = before.split(/[.!?;] (?!it\b)|(?<![:=\s`])[ \t]{0,8}\n/i).at(-1) ?? "";
  const words = sentence.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return (words.match(/[\p{L}\d]+/gu) ?? []).slice(-MOST_WORDS);
}

function isCalledSecret({ before, after }: Surroundings, how: "plainly" | "nearby"): boolean {
  // "Use … for the Codecov token" says the same as "as".
  const following = /\buse[ds]? ["'`]?$/i.test(before) ? after.replace(" for ", " as ") : after;
  const [, kind = "", noun = ""] = NAMED_AFTER.exec(following) ?? [];
  if (noun) return !NOT_A_CREDENTIAL.test(kind.toLowerCase());
  if (/^ (?:commit|hash|digest|fix)/.test(after)) return false;
  if (/_PK=$/.test(before)) return how === "nearby";
  const words = wordsBefore(before);
  const at = words.findLastIndex((word) => TELLING.test(word));
  if (at < 0 || NOT_A_CREDENTIAL.test(words[at - 1] ?? "")) return false;
  const between = words.slice(at + 1);
  const [first = "", last = ""] = [between[0], between.at(-1)];
  if (between.length === 0) return true;
  // In `session:0b7e…`, the value is part of a longer name.
  if (PREPOSITION.test(last) || /\w:$/.test(before)) return false;
  const isLinked = LINK.test(last) || /[:=]\W{0,4}$/.test(before);
  if (isLinked && OWNER.test(first) && !/^(?:commit|hash|sha|id)/.test(between.at(-2) ?? "")) return true;
  if (between.some((word) => PUBLIC.test(word))) return false;
  return how === "nearby" || (isLinked && (LINK.test(first) || between.length <= 2));
}

/** "… is the deploy token", "… as the API key". */
const NAMED_AFTER =
  /^["'`]? (?:is|was|as) (?:the|our|my|your|an?|its) (?:[\w-]{1,20} ){0,2}?(?:([\w-]{1,20}) )?(key|token|secret|password)(?= (?:for|of|on|to|in|and|now)\b|[^\w -]|$)/i;

/** A word with a digit or a sign in it. */
export const ODD_WORD =
  /(?<=^|[\s"'`(=:/|,])(?=[A-Za-z]{0,63}[\d!@#$%^&*])(?<secret>[\w!@#$%^&*+?~-]{7,63}[\w!#$%^&*])(?=[.,;:)`"']{0,3}(?:\s|$)|["'`]|@[a-z])/g;

const PASSWORD_WORD = anyOf(String.raw`\w*pass(?:word|wd|phrase|code)? pwd? secret cred credential \w*auth login logon
  admin root username sqlplus`);
/** `Issue#123`, `Cipher#update2`, `Ben@host2`, `Width*2`, `a&b=1`, `Caf%C3%A9`, `Outer$Inner1`. */
const CODE_WITH_SIGN = /^[\w-]+(?:#\d+|[#@][a-z_][\w-]*|\$\w+)$|[*^&?]|%[\dA-F]{2}/;

/** A word such as `Gl4cier!88` is rarely anything else. One that could be code needs any sign of a login. */
export function isLoosePassword(value: string, { before, after }: Surroundings): boolean {
  if (!looksLikePassword(value) || isStandIn(value) || PUBLIC_LABEL.test(before)) return false;
  // Passwords in URLs have a rule of their own.
  if (/:\/\/\S*$/.test(before)) return false;
  if (/[!@#$%^&*]/.test(value) && !CODE_WITH_SIGN.test(value)) return true;
  return (
    wordsBefore(before).some((word) => PASSWORD_WORD.test(word)) ||
    /(?:^| )-[pPwWak] ?["']?$/.test(before) ||
    /^[^\n.]{0,60}(?:--password-stdin|sudo -S)/.test(after) ||
    NAMED_AFTER.test(after)
  );
}
