import { isSecretValue, isStandIn, looksRandom, type Strength } from "./secret-values.ts";

const MARK = "[redacted]";

/**
 * Every pattern starts at a fixed word or a token's edge and bounds what it may give back, which keeps the search
 * linear. The group `secret` is what gets replaced, and it ends the match.
 */
interface Rule {
  readonly kind: string;
  /** A cheap test that the text must pass before the pattern is compiled and run. */
  readonly hint: RegExp;
  readonly pattern: RegExp;
  readonly accepts?: (secret: string, groups: Record<string, string | undefined>) => boolean;
}

const VENDOR_TOKENS = [
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}|gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{19,}\w/,
  /sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{20,}|sk-[A-Za-z\d]{20,}[\w-]*/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/]{24,}=*|sq0(?:atp|csp)-[\w-]{22,}|shp(?:at|ss|ca|pa)_[\da-f]{32}/,
  /xox[a-z](?:\.xox[a-z])?-[A-Za-z\d-]{12,}|xapp-\d-[A-Za-z\d-]{16,}|SG\.[\w-]{16,64}\.[\w-]{16,}|SK[\da-f]{32}\b/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}\w|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{40,}/,
  /(?:npm|hf|gsk|r8|sbp|pscale_tkn|pscale_pw|lin_api|ntn|do[opr]_v1|nfp|glsa|lsv2_pt|sntry[su])_[A-Za-z\d][\w+/=]{27,}/,
  /(?:xai|pplx|nvapi|tvly|pypi|PMAK|xkeysib|tskey-[a-z]{3,8})-[\w-]{30,}|key-[\da-f]{32}\b|dapi[\da-f]{32}\b/,
  /(?:dckr_pat|sb_secret|figd|glc)_[\w-]{24,}|hv[sb]\.[\w-]{24,}|dp\.(?:pt|st|sa)\.[\w.]{30,}\w|ATATT3[\w=-]{30,}/,
  /khala-invite-\d{1,4}-[\w-]{40,}|AGE-SECRET-KEY-1[A-Z\d]{50,}|\d{8,10}:AA[\w-]{32,}|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/,
];

const LONG_WORD = /(?<![\w-])[\w-]{16}/;
const SECRET_WORD = /pass|pwd|secret|token|key|credential|auth|sig=|비밀번호|암호/i;
const NAME =
  /(?<name>pass(?:word|wd|phrase)?|pwd|비밀번호|암호|secret(?:_key_base)?|token|(?:(?:api|access|secret|private|signing|encryption|master|account|license|auth)[ _-]?)?key|credentials?|auth|(?<=[?&])sig)(?:_(?:\d{1,2}|prod|production|dev|staging|test|live|old|new))?/;
const VALUE =
  /(?<quote>\\?["'`])?(?<secret>(?<=")[^"\n]{1,4096}?(?=\\?")|(?<=')[^'\n]{1,4096}(?=')|(?<=`)[^`\n]{1,4096}(?=`)|(?:(?![&;,]\w{1,40}=)[^\s"'`]){0,16384}[^\s"'`.,;:)\]}&\\])/;

function strengthOf(name: string, prefix: string): Strength {
  if (/^pass$/i.test(name))
    return /[_-]$/.test(prefix) && !/(?:first|second|render|single|multi)_$/i.test(prefix) ? "password" : "key";
  if (/^(?:pass|pwd|비|암)/i.test(name)) return "password";
  return /^(?:key|auth|sig)$/i.test(name) || /(?:page|next|cancel\w*|design)_?$/i.test(prefix) ? "key" : "token";
}

function isAssignedSecret(secret: string, groups: Record<string, string | undefined>): boolean {
  const { prefix = "", name = "", link = "", quote } = groups;
  if (/(?:public|publishable|idempotency|cache|primary|foreign|partition|sort)[ _-]?$/i.test(prefix)) return false;
  const strength = strengthOf(name, prefix);
  // Prose says "the cache key is <hash>" far more often than it gives a key away.
  if (/^(?:key|auth|pass)$/i.test(name) && !/[=:]/.test(link)) return false;
  if (strength === "key" && /^(?:[\da-f]{40}|[\da-f]{64})$/.test(secret) && !/[A-Z]_$/.test(prefix)) return false;
  const quoted = quote !== undefined && (quote !== "`" || strength === "password");
  const upper = name === name.toUpperCase() && /[A-Z]/.test(name);
  return isSecretValue(secret, strength, quoted || (link === "=" && (upper || strength === "password")));
}

const RULES: readonly Rule[] = [
  {
    kind: "private key",
    hint: /PRIVATE KEY/,
    // Without its last line, a key reaches as far as its Base64 does.
    pattern:
      /(?<secret>-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,16384}-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:(?:\s|\\n){0,8}(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info): \S+)){1,400}))/g,
  },
  {
    kind: "API token",
    hint: LONG_WORD,
    pattern: new RegExp(
      `(?<=^|[^A-Za-z\\d]|\\\\[nt]|%3D|%20|/bot)(?<secret>${VENDOR_TOKENS.map((token) => token.source).join("|")})`,
      "g",
    ),
    accepts: (secret) =>
      !/^.{0,16}?(?:x{12,}|0{12,}|your[\w-]*)$|EXAMPLE$/i.test(secret) && /[A-Z\d]|[a-z]{20}/.test(secret.slice(4)),
  },
  { kind: "JWT", hint: /eyJ/, pattern: /(?<![\w-])(?<secret>eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]{16,}){0,2})/g },
  {
    kind: "webhook URL",
    hint: /hooks/,
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]{24,})/g,
  },
  {
    kind: "password in a URL",
    hint: /:\/\//,
    pattern:
      /:\/\/[^\s:/?#"'`]{0,256}:(?!\d{1,5}[/?#,])(?<secret>(?:(?!:\/\/)[^\s"'`]){1,256}?)(?=@(?:[\w[$<{][^\s@/"'`]{0,256}(?:[\s"'`]|$|\/(?![^\s@"'`:?]{0,64}[^\s@/"'`:?]@[a-z]))))/g,
    accepts: (secret) => !isStandIn(secret),
  },
  {
    kind: "password in a URL",
    hint: /:\/\//,
    pattern: /:\/\/(?<secret>[\w-]{20,256})(?=@)/g,
    accepts: looksRandom,
  },
  {
    kind: "authorization header",
    hint: /bearer|authorization/i,
    pattern:
      /(?:(?<header>authorization["'`]?[ \t]{0,4}[:=][ \t]{0,4}["'`]?(?:(?:bearer|basic|token|bot|apikey)[ \t]{1,4})?)|\bbearer[ \t]{1,4})(?<secret>[\w~+/-][\w.~+/-]{6,}[\w~+/-]=*)/gi,
    accepts: (secret, { header = "" }) =>
      isSecretValue(secret, "token", /basic|bearer/i.test(header) && /.[A-Z\d=]|.{20}/.test(secret)),
  },
  {
    kind: "cookie",
    hint: /cookie/i,
    pattern: /cookie:[ \t]{0,4}(?:[\w.-]{1,64}=[^\s;]{0,256}; ?){0,8}?[\w.-]{1,64}=(?<secret>[\w%.+/=-]{16,})/gi,
    accepts: looksRandom,
  },
  {
    kind: "password in a command",
    hint: /curl|mysql|sshpass|redis-cli/,
    pattern:
      /(?:curl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,64}:|mysql\w{0,8} [^\n]{0,100}?(?<= )-p["']?|sshpass -p ?["']?|redis-cli [^\n]{0,100}?(?<= )-a ["']?)(?<secret>[^\s"'`]{4,})/g,
    accepts: (secret) => isSecretValue(secret, "password", true),
  },
  {
    kind: "password or key",
    hint: /(?:pass|pwd|secret|token|key|credential|auth|sig|비밀번호|암호)(?:[\w"'`\]*\\ \t]{0,32}[=:]|[는은]|\w{0,20} (?:for|of|on|is|was|\w+ to)\b)|--\w/i,
    pattern: new RegExp(
      `${NAME.source}(?<=(?<prefix>[\\w -]{0,12})\\k<name>(?:_\\w{1,10})?)` +
        `(?<link>(?:\\\\?["'\`]\\]?|\\*\\*)?[ \\t]{0,8}(?::=|=>|=(?!=)|:(?!:)(?:\\*\\*(?= ))?)[ \\t]{0,8}|(?<=--[\\w-]{1,30}) (?!-)|` +
        `(?: (?:for|of|on)(?: [^\\s]{1,40}){1,4}?)? (?:is|was|(?:re)?set to|changed to|rotated to)(?: now)?:? |[는은] )${VALUE.source}`,
      "gi",
    ),
    accepts: isAssignedSecret,
  },
];

/** Most text has none of this, and is done after one search. */
const ANY_HINT = new RegExp(RULES.map((rule) => rule.hint.source).join("|"), "i");

function apply({ pattern, accepts }: Rule, text: string): string {
  let result = "";
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const groups = match.groups ?? {};
    const secret = groups.secret ?? "";
    const start = pattern.lastIndex - secret.length;
    if (!secret.startsWith("[redacted") && (accepts?.(secret, groups) ?? true)) {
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
  if (given.length < 8 || !ANY_HINT.test(given)) return { text: given, found: [] };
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
    for (const kind of result.found) found.add(kind);
    // The key may be all that marks the value as secret.
    if (result.found.length > 0 || !SECRET_WORD.test(name)) return result.text as T;
    const kinds = redact(`${name}: ${JSON.stringify(value)}`).found;
    for (const kind of kinds) found.add(kind);
    return (kinds.length > 0 ? MARK : value) as T;
  }
  if (Array.isArray(value)) return value.map((item) => redactJson(item, found, name)) as T;
  if (typeof value !== "object" || value === null) return value;
  const pairs = Object.entries(value).map(([key, item]) => [redactJson(key, found), redactJson(item, found, key)]);
  return found.size > 0 ? Object.fromEntries(pairs) : value;
}
