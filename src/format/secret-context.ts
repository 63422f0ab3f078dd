import { looksGenerated, looksRandom } from "./secret-values.ts";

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
const PUBLIC_SHAPE = /^(?:sha\d+-|pk(?:\.|_live_|_test_)|phc_|cs_|price_|Qm|0x[\da-fA-F]{40}$)|\.[a-z]{2,4}$/;
const AUTH_COMMAND = /\bauth(?:(?: \w+)? -\w| string:)? $/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const HEX = /^(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]+$/i;
const BASE32 = /^(?=[A-Z]*[2-7][A-Z2-7]*[A-Z])[A-Z2-7]{16,}$/;
const LICENCE = /^(?=.*\d)(?=.*[A-Z])[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}$/;

export function isLabelledPublic(before: string): boolean {
  // Vault and Nomad call a credential a "secret id".
  return (PUBLIC_LABEL.test(before) || /[a-z]Id\W{0,4}$/.test(before)) && !/secret[ _]?id(?: is)?\W*$/i.test(before);
}

/** So many vendors make tokens that no list is complete. A long random word is one; others need a telling word. */
export function isLoneSecret(value: string, around: Surroundings): boolean {
  if (PUBLIC_SHAPE.test(value) || isLabelledPublic(around.before)) return false;
  const bare = value.replace(/^[a-z]{2,10}[_-]|^[a-z]{1,3}\./, "");
  if (bare.length >= 32 && /\d/.test(bare) && looksGenerated(bare)) return true;
  // Commits and rows are named like this all day, so the telling word must plainly be about the value.
  if (/^[\da-f]{40}$/.test(value)) return isCalledSecret(around, "plainly");
  if (AUTH_COMMAND.test(around.before) && (UUID.test(value) || HEX.test(value))) return true;
  if (UUID.test(value)) return isCalledSecret(around, "plainly");
  const isOpaque = HEX.test(bare) || LICENCE.test(bare) || looksGenerated(bare) || isRandomRun(bare);
  // `cus_4Rk2VxM9dLw4Tz` is mostly an id.
  return isOpaque && isCalledSecret(around, bare !== value && bare.length < 20 ? "plainly" : "nearby");
}

function isRandomRun(value: string): boolean {
  if (BASE32.test(value)) return true;
  return /^(?:[a-z\d]{16,}|[A-Z\d]{16,})$/.test(value) && looksRandom(value) && /\d\D+\d/.test(value);
}

export const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})s?$`);

const TELLING = anyOf(`\\w*(?:token|secret|password|passwd) (?:api|access|private|app|auth)?key passphrase
  passcode pw pat cred credential bearer authorization authenticate login cookie appid psk salt pepper
  licen[sc]e signing hmac t?otp 2fa mfa 토큰 키`);
/** What else a random value can be. */
const PUBLIC = anyOf(String.raw`id uuid guid hash hashed digest checksum sha\d* md5 etag nonce fingerprint thumbprint
  commit rev revision fix fixed merge merged revert reverted tree blob head tag trace span request row record order job
  run build image container contract address tx transaction user customer org team tenant account file object bucket
  migration stream queue topic channel branch`);
/** Before "key" or "token", these make it one that opens nothing. */
export const NOT_A_CREDENTIAL = anyOf(`public publishable idempotency cache primary foreign partition sort site
  duplicate unique row object file s3 redis lookup map shard dedupe? lock issue project gpg pgp host
  page next continuation cancel cancellation design`);
export const PREPOSITION = anyOf("in at by on under of for from since after before until between see");
/** Opens a phrase that says whose secret it is: "the token for the test user is …". */
const OWNER = anyOf("for of on to in at from that which we i");
const LINK = anyOf("is was are be now to holds contains reads equals use used value s");
const HANDS_OVER = /^\W*$|^\W*(?:it|use|try)\b|\b(?:new|one|value|now|current|working)\b/i;
const MOST_WORDS = 14;

const SENTENCE_END = /[.!?]\s|(?<![:=\s`])[ \t]{0,8}\n/;

/** With identifiers taken apart. */
function wordsOf(text: string): string[] {
  const spaced = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return spaced.match(/[\p{L}\d]+/gu) ?? [];
}

/** The words of the sentence so far. One that only hands over a value ("The new one is …") continues the one before. */
export function wordsBefore(before: string): string[] {
  const [last = "", previous = ""] = before.split(SENTENCE_END).reverse();
  return wordsOf(HANDS_OVER.test(last) ? `${previous} ${last}` : last).slice(-MOST_WORDS);
}

export function wordsAfter(after: string): string[] {
  return wordsOf(after.split(SENTENCE_END, 1)[0] ?? "").slice(0, MOST_WORDS);
}

export function isCalledSecret({ before, after }: Surroundings, how: "plainly" | "nearby"): boolean {
  // "Use … for the Codecov token" says the same as "as".
  const following = /\buse[ds]? ["'`]?$/i.test(before) ? after.replace(" for ", " as ") : after;
  const [, kind = "", noun = ""] = NAMED_AFTER.exec(following) ?? [];
  if (noun) return !NOT_A_CREDENTIAL.test(kind.toLowerCase());
  if (/^ (?:commit|hash|digest|fix)/.test(after)) return false;
  if (/_PK=$|signature=$/i.test(before)) return how === "nearby";
  const words = wordsBefore(before);
  const at = words.findLastIndex((word) => TELLING.test(word));
  if (at < 0) return how === "nearby" && !words.some((word) => PUBLIC.test(word)) && leadsToSecret(wordsAfter(after));
  if (NOT_A_CREDENTIAL.test(words[at - 1] ?? "")) return false;
  const between = words.slice(words[at] === "secret" && words[at + 1] === "id" ? at + 2 : at + 1);
  const [first = "", last = ""] = [between[0], between.at(-1)];
  if (between.length === 0) return true;
  // "Changed from … to …" gives two values.
  if (PREPOSITION.test(last) && !/^ to /.test(after)) return false;
  // In `session:0b7e…`, the value is part of a longer name.
  if (/\w:$/.test(before)) return false;
  const isLinked = LINK.test(last) || /[:=]\W{0,4}$/.test(before) || (before.endsWith(", ") && after.startsWith(","));
  if (isLinked && OWNER.test(first) && !/^(?:commit|hash|sha|id)/.test(between.at(-2) ?? "")) return true;
  if (between.some((word) => PUBLIC.test(word))) return false;
  return how === "nearby" || isLinked;
}

/** A telling word comes before any word for something public. */
function leadsToSecret(words: readonly string[]): boolean {
  const at = words.findIndex((word) => TELLING.test(word) || PUBLIC.test(word));
  return TELLING.test(words[at] ?? "") && !NOT_A_CREDENTIAL.test(words[at - 1] ?? "");
}

/** "… is the deploy token", "… as the API key". */
export const NAMED_AFTER =
  /^["'`]? (?:is|was|as) (?:the|our|my|your|an?|its) (?:[\w-]{1,20} ){0,2}?(?:([\w-]{1,20}) )?(key|token|secret|password)(?= (?:for|of|on|to|in|and|now)\b|[^\w -]|$)/i;
