import { NOT_A_CREDENTIAL, type Surroundings } from "./secret-context.ts";
import { isDescription, isSecretValue, type Setting, type Strength } from "./secret-values.ts";

/** Finds the secrets that have no known shape, by the name that they are given. */

export type Groups = Record<string, string | undefined>;

export const SECRET_WORD =
  /pass|pw|psk|\bpin\b|secret|token|key|cred|auth|sig(?:=|nature)|_pat\b|mnemonic|seed.phrase|비밀번호|암호|토큰|パスワード|密码/i;

const NAME =
  /(?<name>pass(?:word|wd|phrase|code)?|pwd|(?<![a-z])(?:pw|psk|pin(?= is \d|: \d))|mnemonic|seed.phrase|비밀번호|암호|パスワード|密码|secret(?:_key_base)?|token|토큰|(?:(?:api|access|secret|private|signing|encryption|master|account|license|auth)[ _-]?)?key|credentials?|auth|(?<=_)pat|(?<=[?&]|amz-|goog-)sig(?:nature)?)(?<suffix>s|(?:_[a-z\d]{1,16}){1,2}|)/;
const LINKS = [
  // An assignment, perhaps with a type.
  /(?:\\?["'`]\]?|\*\*)?(?:: ?(?:&?str|string)(?= ?=))?[ \t]{0,8}(?::=|=>|->(?= )|=(?!=)|：|:(?!:)(?:\*\*(?= ))?)[ \t]{0,8}/,
  // A flag's argument, an element's text, a setter's argument, a default, the value of a name.
  /(?<=--[\w-]{1,30}) (?!-)|(?<=<[\w-]{1,30})>(?=[^\s<]{1,256}<\/)|(?:(?<=set\w{1,30})\(| (?:\|\||\?\?) |(?<=(?:env|get|define)\(["']\w{1,40})["'], ?)(?=["'])|(?:",\s{0,12}|\s{1,12})"?value"?: ?/,
  // Prose.
  /(?: (?:for|of|on|to|in|at|that|we|I|\(\S{1,40})(?: [^\s]{0,39}[^\s.;]){0,7}?)?(?: (?:is|was|(?:re)?set to|changed to|rotated to|defaults to)(?: now| still| just)?:?|:) |[는은] |[は是]/,
  /(?<=(?:change|set|rotate|update)[ds]? [\w -]{0,30}pass(?:word|phrase)) to |(?<=password)(?:'s)? /,
];
const VALUE =
  /(?<quote>\\?["'`])?(?<secret>(?<=")[^"\n]{1,4096}?(?=\\?")|(?<=')[^'\n]{1,4096}(?=')|(?<=`)[^`\n]{1,4096}(?=`)|(?:(?![&;,]\w{1,40}=|<\/)[^\s"'`]|(?<=\w)'(?=\w\w)){0,16384}[^\s"'`.,;:)\]}&\\<])/;

export const NAMED_VALUE = new RegExp(
  `${NAME.source}(?<=(?<prefix>[\\w -]{0,12})\\k<name>\\k<suffix>)(?<link>${LINKS.map((link) => link.source).join("|")})${VALUE.source}`,
  "gi",
);

/** Says which one it is, and leaves the name's meaning alone. */
const WHICH = /^(?:_(?:\d+|prod|production|dev|staging|test|live|old|new|admin|root|primary|value))*$/i;
const NOT_THE_VALUE = /_(?:ids?|hash|sha\d*|digest|commit|name|file|path|url|arn|prefix|version)$/i;
/** `REQUIRE_PASSWORD` and `useToken` say what to do about a secret, and do not hold it. */
const SWITCH =
  /(?:^|[ _-])(?:requires?|use|show|hide|enable|disable|allow|skip|has|is|needs?|ask|prompt|forgot|reset|change|check|validate|remember|no)[_-]$/i;
/** The tokens of parsers, language models and style sheets, and the secrets that Kubernetes refers to by name. */
const OTHER_SENSE =
  /(?:page|next|cancel\w*|expected|unknown|illegal|design|theme|colou?r|css|\b(?:[be]os|pad|unk|sep|cls|mask|stop)|existing|pull|k8s|kubernetes)[ _-]?$/i;
/** Words and numbers with signs between, as in `color.primary.500`. */
const WORDS = /^[a-z]+(?:[-._](?:[a-z]+|\d{1,3}))*$/;
const NAMES_A_SECRET = /[-_](?:credentials|creds|secrets|tls|certs?|auth|config|keys|env)$/;
/** After a value, the end of its clause, or where it is for. */
const CLAUSE_ENDS = /^(?:[.,;)|]{1,3}(?:\s|$)|[ \t]{0,8}(?:\r?\n|$)| [(|#]| (?:for|on|and (?:the )?user)\b)/;

/** "Log in as admin with password swordfish", and a line of `.netrc`. */
const GIVES_PASSWORD = /\b(?:as|user|username|login) \S{1,40},? (?:(?:with|and) (?:the )?)?password $/i;

function strengthOf(name: string, prefix: string, suffix: string): Strength {
  if (!WHICH.test(suffix)) return "key";
  if (SWITCH.test(prefix)) return "key";
  if (/^pin$/i.test(name)) return name === "PIN" ? "password" : "key";
  if (/^pass$/i.test(name))
    return /(?:[_-]|store |db |admin |root |user )$/i.test(prefix) &&
      !/(?:first|second|render|single|multi)_$/i.test(prefix)
      ? "password"
      : "key";
  if (/^(?:pass|pw|psk|mnemonic|seed|비|암|パ|密)/i.test(name)) return "password";
  return /^(?:key|auth|sig|signature|pat)$/i.test(name) || OTHER_SENSE.test(prefix) ? "key" : "token";
}

function settingOf(secret: string, groups: Groups, strength: Strength, { before, after }: Surroundings): Setting {
  const { prefix = "", name = "", suffix = "", link = "", quote } = groups;
  const upper = name === name.toUpperCase() && /[A-Z]/.test(name);
  // `PASSWORD 'x'` is SQL, but in `password "reset"` the quotes mark a word.
  if (link === " " && !upper && !prefix.includes("--") && !GIVES_PASSWORD.test(before)) return "prose";
  if (quote === "`" && strength === "password") return "assigned";
  if (quote !== undefined && quote !== "`") return "quoted";
  if (link === ">" || (link === "=" && (upper || strength === "password"))) return "assigned";
  if (isDescription(secret) || suffix === "s") return "prose";
  // A plain word is the value where a setting is quoted, or a clause ends: "the root password is swordfish."
  if (upper && prefix.endsWith("_") && link === ": " && after.startsWith(" in ")) return "assigned";
  if (!CLAUSE_ENDS.test(after)) return "prose";
  if (upper && prefix.endsWith("_")) return "assigned";
  const isFeature = /(?:forgot|reset|change|wrong|invalid|missing|no) password\W*$/i.test(before);
  const isGiven =
    strength === "password"
      ? /^(?:\W*:\W*|.*(?: is|:| to) | = )$/.test(link) || GIVES_PASSWORD.test(before)
      : /^secret$/i.test(name) && link === ": " && secret.length >= 8;
  return isGiven && !isFeature && /^[\p{L}_-]{5,}$/u.test(secret) ? "assigned" : "prose";
}

export function isNamedSecret(secret: string, around: Surroundings, groups: Groups): boolean {
  const { prefix = "", name = "", suffix = "", link = "" } = groups;
  const qualifier = /[A-Z]?[a-z\d]+(?=[ _-]?$)|[A-Z\d]+(?=[ _-]?$)/.exec(prefix)?.[0].toLowerCase() ?? "";
  // An environment variable such as REDIS_KEY or S3_KEY may well hold a credential.
  const isVariable = /(?:REDIS|S3|PROJECT|GPG|HOST|PRIMARY)_$/.test(prefix);
  if (/^key$/i.test(name) && NOT_A_CREDENTIAL.test(qualifier) && !isVariable) return false;
  if (NOT_THE_VALUE.test(suffix)) return false;
  const strength = strengthOf(name, prefix, suffix);
  // Prose says "the cache key is <hash>" far more often than it gives a key away.
  if (/^(?:key|auth|pass)$/i.test(name) && strength === "key" && !/^\S*\s*[=:]/.test(link)) return false;
  // A long link may have moved on to something else: "the token of the user whose id is …".
  if (/(?:\bid|Id|hash|commit)(?::| is) $/.test(link)) return false;
  const isHash = /^(?:[\da-f]{12}|[\da-f]{40}|[\da-f]{64})$/.test(secret);
  if (isHash && (strength === "key" || link === " ") && !/[A-Z]_$|--/.test(prefix)) return false;
  if (WORDS.test(secret)) {
    if (/^secret$/i.test(name) && NAMES_A_SECRET.test(secret)) return false;
    // A bare "token" that a sentence goes on about is a lexer's or a style sheet's.
    if (
      name === "token" &&
      !/[_-]$|(?:api|auth|access|admin|bearer|bot) $/i.test(prefix) &&
      /^["'] [a-z]/.test(around.after)
    )
      return false;
  }
  const setting = settingOf(secret, groups, strength, around);
  // "The password e2e-tests" names tests, but in "password plum-orchard-42" a number closes the value.
  const isCompound = /[-/_]/.test(secret) && !/^[^/]*[-_]\d{2,}$/.test(secret);
  if (link === " " && setting === "prose" && !prefix.includes("--") && isCompound) return false;
  return isSecretValue(secret, strength, setting);
}
