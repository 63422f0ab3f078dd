import { isScrambled } from "./secret-words.ts";

/** Tells a secret from the placeholders, code and prose that also follow a name such as `token`. */

const STAND_IN =
  /^(?:[$%]\{|\$\(|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|\$env:|%\w+%|%s$|[<{[(…]|#\{|\+[a-z]+\.)|^[*x•._#-]+$|\*{3}|\.{3}|…|^\w+ \$\{/;
const STAND_IN_WORD =
  /x{5}|[-_]x{3,4}$|^(?:your|insert|enter|replace)[-_ ][a-z_ -]+$|^(?:my|some|the)[-_ ][a-z_ -]*(?:key|token|secret|password)$|[-_ ]here$|(?:^|[-_ ])(?:placeholder|redacted|example|dummy|fake)(?:$|[-_ ])|^change[-_]?me$|^passwords? \w+ | password$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|unset|empty|required|optional|missing|string|number|boolean|include|omit|same-origin|todo|value|test|pass|pwd|password|passwort|contraseña|mot de passe|senha|wachtwoord|пароль|secret|token|bearer|basic|enabled|disabled|await)$/i;
const LOCATION = /^(?:[a-z][a-z\d+]*:\/\/|~\/|\.\.?\/|[A-Z]:[\\/]|\/[a-z\d._-]+(?:\/|$)|\/Users\/|arn:)/;
const CALL_OR_MEMBER =
  /^[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:\((?:$|[)"'`{]|[\w$.]*(?:$|[,(]|\)(?!\w)))|\[(?:$|:|\w*\])|<[A-Za-z]+[>,])/;
const MEMBER = /^[A-Za-z_$][A-Za-z_$]*\d{0,2}(?:(?:\??\.|::|->)[A-Za-z_$]+\d{0,2}[A-Za-z_$]*)+(?<!\d)!?$/;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jvz][^aeiouy]/i;
const RULE_LIST = /^[a-z_]+(?:\|[a-z_]+(?::\d+)?)+$/;
const CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
const VARIABLE =
  /^[a-z][A-Za-z\d]{0,20}(?:Token|Secret|Password|Key|Hash)$|^[a-z][a-z\d_]{0,20}_(?:token|secret|password|key|hash)$/;
const FILE_OR_VERSION = /[\w-]\.[a-z]{1,4}(?::\d+|#L[\dL-]+)?$|^v?\d+(?:\.\d+)+\W?$/;
/** Words with a digit in them that describe a secret and are not one. */
const TERM =
  /^(?:(?:(?:scram-)?sha|md|aes|rfc|iso|pkcs|rsa|[her]s|ed|base|utf|argon|pbkdf|oauth|u?int|v|x)-?\d+(?:[a-z]{0,3}|mb\d)|(?:min|max)_?(?:len|length|size|age)?[=:]?\d+|\d+\+?-?(?:hex|bits?|bytes?|chars?|characters?|digits?|min|minutes?|hours?|days?))(?:[-/][a-z\d]{1,10})*$|^\d{4}-\d\d-\d\d/i;

export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || STAND_IN_WORD.test(value) || KEYWORD.test(value);
}

/** Made up by a person to pass a strength check: a word with a long number, or signs or digits where no identifier has them. */
export function looksLikePassword(value: string): boolean {
  if (
    !/[a-z]/.test(value) ||
    isCode(value) ||
    /^[$@#%*&!]|^[\w.-]+@(?:[v^~]?\d\d?\b|[\da-f]{7,40}$|[a-z-]+\d+\.\d)|\*\*/.test(value)
  )
    return false;
  if (/[!@#$%^&*]/.test(value)) return /\d/.test(value) && /[A-Z!]/.test(value);
  if (/^(?:[A-Za-z][a-z]{2,}){1,3}\d{3,}$|^(?:[A-Z][a-z]+[-._]){2,}\d+$/.test(value)) return true;
  if (/k8s|i18n|l10n|a11y|e2e|p2p|b2[bc]|^[\da-f]+$/i.test(value)) return false;
  // Digits in the place of letters.
  return /^[A-Za-z\d-]{6,15}$/.test(value) && /[A-Za-z]\d+[a-z]+\d|[A-Za-z][013457][a-z][A-Za-z]/.test(value);
}

/** A constant, a list of rules, a file or a technical term. */
export function isCode(value: string): boolean {
  return RULE_LIST.test(value) || CONSTANT.test(value) || TERM.test(value) || FILE_OR_VERSION.test(value);
}

/** Long, and made neither of words nor of digits alone. */
export function looksRandom(value: string): boolean {
  return value.split(/[-_.:/ ]/).some((part) => {
    if (part.length < 8) return false;
    const changes = part.match(/\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
    return changes >= 3 || (part.length >= 16 && changes >= 1 && /\d{3}/.test(part));
  });
}

/** From a generator: letters of both cases, and too few syllables for an identifier. */
export function looksGenerated(value: string): boolean {
  const syllables = value.match(/[A-Za-z][a-z]{2,}|[A-Z]{6,}/g)?.filter((run) => !UNSPEAKABLE.test(run)) ?? [];
  return (
    syllables.join("").length < value.length * 0.6 &&
    (value.match(/[A-Za-z\d+]{12,}/g) ?? []).some((run) => /[g-z]/.test(run) && /[A-Z]/.test(run) && looksRandom(run))
  );
}

/** How strongly a name says that its value is secret: `DB_PASSWORD`, then `API_TOKEN`, then `SORT_KEY`. */
export type Strength = "password" | "token" | "key";

/** In quotes and after `NAME=`, a plain word is the value itself and not prose. In quotes it is not code either. */
export type Setting = "quoted" | "assigned" | "prose";

export function isSecretValue(value: string, strength: Strength, setting: Setting): boolean {
  if (value.length < 4 || isStandIn(value) || LOCATION.test(value) || CALL_OR_MEMBER.test(value)) return false;
  if (value.length >= 12 && looksRandom(value) && !(strength === "key" && /^[\da-f]{8}-[\da-f-]{27}$/i.test(value))) {
    return true;
  }
  if (/^[A-Za-z\d]{16,}$/.test(value) && (isScrambled(value) || /^[a-z]+\d+[a-z]+\d/.test(value))) return true;
  if (strength === "key" || RULE_LIST.test(value) || CONSTANT.test(value) || TERM.test(value)) return false;
  if (!(setting === "quoted" && strength === "password") && (MEMBER.test(value) || VARIABLE.test(value))) return false;
  if (setting !== "prose")
    return (
      strength === "password" ||
      (value.length >= 6 && !/^\d{1,9}$|^\D* \D*$/.test(value) && value.split(" ").length <= 4)
    );
  if (/^\d+$/.test(value)) return value.length >= (strength === "password" ? 6 : 16);
  const isMixed = /[A-Za-z]/.test(value) && /\d|[!@#$%^&*+].*[A-Za-z]/.test(value);
  return (
    isMixed &&
    !FILE_OR_VERSION.test(value) &&
    !/^[a-z_]+=\d+$/.test(value) &&
    value.length >= (strength === "password" ? 6 : 9)
  );
}
