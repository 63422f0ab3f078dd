import { isSecretValue, looksGenerated, type Setting, type Strength } from "./secret-values.ts";

/** Finds the secrets that have no known shape, by the words before them. */

export type Groups = Record<string, string | undefined>;

export const SECRET_WORD =
  /pass|pw|secret|token|key|cred|auth|sig(?:=|nature)|_pat\b|비밀번호|암호|토큰|パスワード|密码/i;

const NAME =
  /(?<name>pass(?:word|wd|phrase|code)?|pwd|(?<![a-z])pw|비밀번호|암호|パスワード|密码|secret(?:_key_base)?|token|토큰|(?:(?:api|access|secret|private|signing|encryption|master|account|license|auth)[ _-]?)?key|credentials?|auth|(?<=_)pat|(?<=[?&]|amz-|goog-)sig(?:nature)?)(?<suffix>s|(?:_[a-z\d]{1,16}){1,2}|)/;
const LINKS = [
  // An assignment, perhaps with a type.
  /(?:\\?["'`]\]?|\*\*)?(?:: ?(?:&?str|string)(?= ?=))?[ \t]{0,8}(?::=|=>|->(?= )|=(?!=)|：|:(?!:)(?:\*\*(?= ))?)[ \t]{0,8}/,
  // A flag's argument, an element's text, a setter's argument, a default, the value of a name.
  /(?<=--[\w-]{1,30}) (?!-)|(?<=<[\w-]{1,30})>(?=[^\s<]{1,256}<\/)|(?:(?<=set\w{1,30})\(| (?:\|\||\?\?) |(?<=(?:env|get|define)\(["']\w{1,40})["'], ?)(?=["'])|(?:",\s{0,12}|\s{1,12})"?value"?: ?/,
  // Prose.
  /(?: (?:for|of|on)(?: [^\s]{1,40}){1,4}?)?(?: (?:is|was|(?:re)?set to|changed to|rotated to)(?: now)?:?|:) |[는은] |[は是]|(?<=password) /,
];
const VALUE =
  /(?<quote>\\?["'`])?(?<secret>(?<=")[^"\n]{1,4096}?(?=\\?")|(?<=')[^'\n]{1,4096}(?=')|(?<=`)[^`\n]{1,4096}(?=`)|(?:(?![&;,]\w{1,40}=|<\/)[^\s"'`]|(?<=\w)'(?=\w\w)){0,16384}[^\s"'`.,;:)\]}&\\<])(?=(?<goesOn> [a-z])|)/;

/** Whatever the next pattern matches has this. It spares most text the time that compiling that one takes. */
export const NAMED_HINT = new RegExp(
  `(?:${SECRET_WORD.source})(?:[\\w"'\`\\]*\\\\ \\t]{0,48}[=:：>(|?]|\\w{0,36}(?:["'],| ->)|[는은は是]|\\w{0,36}\\s+(?:for|of|on|is|was|value|\\w+ to)\\b)|password |--\\w|sig=`,
  "i",
);

export const NAMED_VALUE = new RegExp(
  `${NAME.source}(?<=(?<prefix>[\\w -]{0,12})\\k<name>\\k<suffix>)(?<link>${LINKS.map((link) => link.source).join("|")})${VALUE.source}`,
  "gi",
);

/** Says which one it is, and leaves the name's meaning alone. */
const WHICH = /^(?:_(?:\d+|prod|production|dev|staging|test|live|old|new|admin|root|primary|value))*$/i;
const NOT_THE_VALUE = /_(?:ids?|hash|sha\d*|digest|commit|name|file|path|url|arn|prefix|version)$/i;

function strengthOf(name: string, prefix: string, suffix: string): Strength {
  if (!WHICH.test(suffix)) return "key";
  if (/^(?:pass|pw)$/i.test(name))
    return /[_-]$/.test(prefix) && !/(?:first|second|render|single|multi)_$/i.test(prefix) ? "password" : "key";
  if (/^(?:pass|pwd|비|암|パ|密)/i.test(name)) return "password";
  return /^(?:key|auth|sig|pat)/i.test(name) || /(?:page|next|cancel\w*|design)_?$/i.test(prefix) ? "key" : "token";
}

function settingOf({ prefix = "", name = "", link = "", quote, goesOn }: Groups, strength: Strength): Setting {
  const upper = name === name.toUpperCase() && /[A-Z]/.test(name);
  // `PASSWORD 'x'` is SQL, but in `password "reset"` the quotes mark a word.
  if (link === " " && !upper && !prefix.includes("--")) return "prose";
  if (quote === "`" && strength === "password") return "assigned";
  if (quote !== undefined && quote !== "`") return "quoted";
  if (link === ">" || (link === "=" && (upper || strength === "password"))) return "assigned";
  // `POSTGRES_PASSWORD: swordfish` is YAML, unless a sentence goes on.
  return upper && strength === "password" && prefix.endsWith("_") && link.endsWith(": ") && !goesOn
    ? "assigned"
    : "prose";
}

export function isNamedSecret(secret: string, groups: Groups): boolean {
  const { prefix = "", name = "", suffix = "", link = "" } = groups;
  if (/(?:public|publishable|idempotency|cache|primary|foreign|partition|sort)[ _-]?$/i.test(prefix)) return false;
  if (NOT_THE_VALUE.test(suffix)) return false;
  const strength = strengthOf(name, prefix, suffix);
  // Prose says "the cache key is <hash>" far more often than it gives a key away.
  if (/^(?:key|auth|pass)$/i.test(name) && !/^\S*\s*[=:]/.test(link)) return false;
  const isHash = /^(?:[\da-f]{12}|[\da-f]{40}|[\da-f]{64})$/.test(secret);
  if (isHash && (strength === "key" || link === " ") && !/[A-Z]_$|--/.test(prefix)) return false;
  const setting = settingOf(groups, strength);
  // In "the password e2e-tests", a word follows.
  if (link === " " && setting === "prose" && !prefix.includes("--") && /[-/_]/.test(secret)) return false;
  return isSecretValue(secret, strength, setting);
}

/** A long word that is no part of a path, or Base64, with what stands before it. */
export const LONE_VALUE =
  /(?<![\w+/~.$%#\\-])(?=[\w+/~.$-]{16})(?<=(?<before>[\s\S]{0,48}))(?<secret>[A-Za-z\d+/]{40}(?![\w+/=.-])|[A-Za-z\d+/]{20,4096}==?|[\w+~.$-]{15,4096}[\w-](?![\w/-]))/g;

const PUBLIC_LABEL =
  /(?:(?:\b|_|uu?)ids?|hash|digest|checksum|integrity|sha\d*|h1|etag|nonce|cursor|base64|fingerprint|address|user|(?:public|publishable|idempotency|cache|site)[ _-]?key|(?:page|next)_?token|ssh-\w+|nistp\d+)(?: is)?\W{0,4}$/i;
const PUBLIC_SHAPE = /^(?:sha\d+-|pk[_.]|phc_|cs_|price_|Qm|0x)|\.[a-z]{2,4}$/;
const TELLING =
  /pass(?:w|code|phrase)|\bpw\b|secret|token|(?:api|access|private)[ _-]?key|key-data|cred|authorization|토큰| 키/i;

/** So many vendors make tokens that no list is complete. Ids are shorter, and short tokens need a telling word. */
export function isLoneSecret(secret: string, { before = "" }: Groups): boolean {
  if (PUBLIC_SHAPE.test(secret) || PUBLIC_LABEL.test(before) || /[a-z]Id\W{0,4}$/.test(before)) return false;
  const bare = secret.replace(/^[a-z]{2,10}[_-]/, "");
  return (bare.length >= 32 || (bare === secret && TELLING.test(before))) && looksGenerated(bare);
}
