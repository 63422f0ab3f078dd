import { NOT_A_CREDENTIAL, type Surroundings } from "./secret-context.ts";
import { type Groups, settingOf } from "./secret-settings.ts";
import { isSecretValue, looksLikePassword, type Strength } from "./secret-values.ts";

/** Finds the secrets that have no known shape, by the name that they are given. */

export const SECRET_WORD =
  /pass|pw|psk|\bpin\b|secret|token|key|cred|auth|sig(?:=|nature)|_pat\b| code|mnemonic|phrase|비밀번호|암호|토큰|パスワード|密码/i;

const NAME =
  /(?<name>pass(?:word|wd|phrase|code)?|pwd|(?<=root|bind|[^a-z]|^)(?:pw|psk|pin(?![a-z]))|(?<=(?:backup|recovery|unlock|access) )code|mnemonic|(?:seed|recovery).phrase|비밀번호|암호|パスワード|密码|secret(?:_key_base)?|token|토큰|(?:(?:api|access|secret|private|signing|encryption|master|account|license|auth)[ _-]?)?key|credentials?|auth|(?<=_)pat|(?<=[?&]|amz-|goog-)sig(?:nature)?)(?<suffix>s|(?:_(?!pass|pw|key|secret|token)[a-z\d]{1,16}){1,2}|)/;
const LINKS = [
  // An assignment, perhaps with a type.
  /(?:\\?["'`]\]?|\*\*)?(?:: ?(?:&?str|string)(?= ?=))?[ \t]{0,8}(?::=|=>|->(?= )|=(?!=)|：|:(?!:)(?:\*\*(?= ))?)[ \t]{0,8}/,
  // A flag's argument, an element's text, a setter's argument, a default, the value of a name.
  /(?<=--[\w-]{1,30}) (?!-)|(?<=<[\w-]{1,30})>(?=[^\s<]{1,256}<\/)|(?:(?<=(?:set|with)\w{1,30})\(| (?:\|\||\?\?) |(?<=(?:env|get|define)\(["']\w{1,40})["'], ?)(?=["'])|(?:",\s{0,12}|\s{1,12})"?value"?: ?|" (?:value=|\{\s{1,12}default = )/,
  // A table's next cell, and the next line.
  /[`*]{0,2} \| |:[ \t]{0,8}\r?\n[ \t]{1,16}(?=\S{0,255}[^\s:][ \t]{0,8}(?:\r?\n|$))/,
  // Prose: "the password for staging is", "set the password to", or nothing but a space.
  /`?(?: (?:for|of|on|to|in|at|that|we|I|\(\S{1,40})(?: [^\s]{0,39}[^\s.;]){0,7}?)?(?: (?:(?:is |was )?(?:(?:re)?set|changed|rotated) to|defaults to|is|was|are|being|became)(?: now| still| just| always| simply| actually)?:?|:) |[는은] |[は是]/,
  /(?<=(?:change|set|rotate|update)[ds]? [\w `-]{0,40})`? to |(?<=password)(?:'s|,)? |(?<=\w(?:_[a-z]{2,10}|pass|pw)|secret|token|api key|passphrase|passcode|pin) /,
];
/** What is quoted, a mail account's four groups of letters, a passphrase, grouped digits, or a word. */
const VALUE =
  /(?<quote>\\?["'`])?(?<secret>(?<=")[^"\n]{1,4096}?(?=\\?")|(?<=')[^'\n]{1,4096}(?=')|(?<=`)[^`\n]{1,4096}(?=`)|(?<=app password\W.{0,40})[a-z]{4}(?: [a-z]{4}){3}\b|(?<=(?:phrase|mnemonic)\b.{1,40})[a-z]{3,12}(?: [a-z]{3,12}){2,23}(?=[.,;]|\r?\n|$)|\d{3,6}(?: \d{3,6}){1,5}\b|(?:(?![&;,]\w{1,40}=|<\/)[^\s"'`]|(?<=\w)'(?=\w\w)){0,16384}[^\s"'`.,;:)\]}&\\<])/;

export const NAMED_VALUE = new RegExp(
  `${NAME.source}(?<=(?<prefix>[\\w -]{0,12})\\k<name>\\k<suffix>)(?<link>${LINKS.map((link) => link.source).join("|")})${VALUE.source}`,
  "gi",
);

/** Says which one it is, and leaves the name's meaning alone. */
const WHICH =
  /^(?:_(?:\d+|prod|production|dev|staging|test|live|old|new|admin|root|primary|value|confirm|confirmation|id))*$/i;
const NOT_THE_VALUE = /_(?:ids?|hash|sha\d*|digest|commit|name|file|path|url|arn|prefix|version)$/i;
/** `REQUIRE_PASSWORD` and `useToken` say what to do about a secret, and do not hold it. */
const SWITCH =
  /(?:^|[ _-])(?:requires?|use|show|hide|enable|disable|allow|skip|has|is|needs?|ask|prompt|forgot|reset|change|check|validate|remember|no)[_-]$/i;
/** "Pass" is mostly a verb. It is a noun in an identifier, after a word for its owner, and as a key of its own. */
const PASS_IS_PASSWORD = /(?:[_-]|store ?|key|require|db |admin |root |user |^ *)$/i;
const OTHER_PASS = /(?:first|second|render|single|multi|proxy|must|should|one|two)[_-]$/i;
/** The tokens of parsers, language models and style sheets, and the secrets that Kubernetes refers to by name. */
const OTHER_SENSE =
  /(?:page|next|cancel\w*|expected|unknown|illegal|design|theme|colou?r|css|\b(?:[be]os|pad|unk|sep|cls|mask|stop)|existing|pull|k8s|kubernetes)[ _-]?$/i;
/** Words and numbers with signs between, as in `color.primary.500`. */
const WORDS = /^[a-z]+(?:[-._](?:[a-z]+|\d{1,3}))*$/;
const NAMES_A_SECRET = /[-_](?:credentials|creds|secrets|tls|certs?|auth|config|keys|env)$/;

function strengthOf(name: string, prefix: string, suffix: string): Strength {
  if (!WHICH.test(suffix)) return "key";
  if (SWITCH.test(prefix)) return "key";
  if (/^pin$/i.test(name)) return name === "PIN" ? "password" : "key";
  if (/^code$/i.test(name)) return "password";
  if (/^pass$/i.test(name)) return PASS_IS_PASSWORD.test(prefix) && !OTHER_PASS.test(prefix) ? "password" : "key";
  if (/^(?:pass|pw|psk|mnemonic|seed|recovery|비|암|パ|密)/i.test(name)) return "password";
  return /^(?:key|auth|sig|signature|pat)$/i.test(name) || OTHER_SENSE.test(prefix) ? "key" : "token";
}

export function isNamedSecret(secret: string, around: Surroundings, groups: Groups): boolean {
  const { prefix = "", name = "", suffix = "", link = "" } = groups;
  const qualifier = /[A-Z]?[a-z\d]+(?=[ _-]?$)|[A-Z\d]+(?=[ _-]?$)/.exec(prefix)?.[0].toLowerCase() ?? "";
  // An environment variable such as REDIS_KEY or S3_KEY may well hold a credential.
  const isVariable = /(?:REDIS|S3|PROJECT|GPG|HOST|PRIMARY)_$/.test(prefix);
  if (/^key$/i.test(name) && NOT_A_CREDENTIAL.test(qualifier) && !isVariable) return false;
  // Vault and Nomad call a credential a "secret id".
  if (NOT_THE_VALUE.test(suffix) && !/^secret_id$/i.test(name + suffix)) return false;
  const strength = strengthOf(name, prefix, suffix);
  // The name of `ADMIN_KEY=letmein2026` says little, but its value does.
  if (/^(?:KEY|AUTH)=$/.test(name + suffix + link) && looksLikePassword(secret)) return true;
  // Prose says "the cache key is <hash>" far more often than it gives a key away.
  if (/^(?:key|auth|pass)$/i.test(name) && strength === "key" && !/^\S*\s*[=:]/.test(link)) return false;
  // A long link may have moved on to something else: "the token of the user whose id is …".
  if (/(?:\bid|Id|hash|commit)(?::| is) $/.test(link)) return false;
  // The next variable of `SECRET=$SECRET PASSWORD=$PASSWORD`.
  if (/^\w+=[$%<]/.test(secret)) return false;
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
