import { isLoneSecret, LONE_VALUE, type Surroundings } from "./secret-context.ts";
import { isNamedSecret, NAMED_VALUE, SECRET_WORD } from "./secret-names.ts";
import { isLoosePassword, ODD_WORD, ODD_WORD_HINT } from "./secret-passwords.ts";
import type { Groups } from "./secret-settings.ts";
import { isSecretValue, isStandIn, looksRandom } from "./secret-values.ts";
import { isPlainWord } from "./secret-words.ts";

/**
 * Every pattern starts at a fixed word or a token's edge and bounds what it may give back, which keeps the search
 * linear. The group `secret` is what gets replaced, and it ends the match.
 */
export interface Rule {
  readonly kind: string;
  /** A cheap test, so that the pattern runs on little text. */
  readonly hint: RegExp;
  readonly pattern: RegExp;
  readonly accepts?: (secret: string, around: Surroundings, groups: Groups) => boolean;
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
  /(?:rubygems|shippo_live|sgp|bkua|pul|fc|NRAK|ddapp)[_-][\dA-Fa-f]{32,}|NRAK-[A-Z\d]{27}|[\da-f]{32}-us\d\d?\b|pat-(?:na|eu)\d-[\da-f-]{36}/,
  /pat[A-Za-z\d]{14}\.[\da-f]{64}|lsv2_sk_\w{32,}|sk_[\da-f]{40,}|sk-lf-[\da-f-]{36}|(?:rnd|npg|tr_dev|tr_prod)_(?=[a-z]{0,11}[A-Z\d])[A-Za-z\d]{12,}/,
  /khala-invite-\d{1,4}-[\w-]{40,}|AGE-SECRET-KEY-1[A-Z\d]{50,}|\d{8,10}:AA[\w-]{32,}|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/,
];

/** Where a password often stands, whatever is no everyday word and no code is one. */
const isUnusual = (secret: string): boolean => !isPlainWord(secret) && isSecretValue(secret, "password", "assigned");

const LONG_WORD = /(?<![\w-])[\w-]{16}/;
export const RULES: readonly Rule[] = [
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
    hint: /hook/,
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|office\.com\/webhookb2)\/(?<secret>[\w/@-]{24,})/g,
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
    kind: "API token",
    hint: /:\/\//,
    // An id follows the name of what it identifies. Directly after the API's version, a random value is the key.
    pattern:
      /:\/\/[\w.:-]{1,128}(?:\/\w{1,16}){0,2}\/(?:v\d{1,2}|(?:api)?key|token)\/(?<secret>[\w-]{24,128})(?![\w-]|\.\w)/g,
    accepts: looksRandom,
  },
  {
    kind: "authorization header",
    hint: /bearer|authorization/i,
    pattern:
      /(?:(?<header>authorization["'`]?[ \t]{0,4}(?:[:=]|(?<=["']),(?= ?["']basic ))[ \t]{0,4}["'`]?(?:(?:bearer|basic|token|bot|apikey)[ \t]{1,4})?)|\bbearer[ \t]{1,4})(?<secret>[\w~+/-][\w.~+/-]{6,}[\w~+/-]=*)/gi,
    accepts: (secret, _around, { header = "" }) =>
      isSecretValue(
        secret,
        "token",
        /basic|bearer/i.test(header) && /.[A-Z\d=]|.{20}/.test(secret) ? "assigned" : "prose",
      ),
  },
  {
    kind: "cookie",
    hint: /cookie/i,
    pattern: /cookie:[ \t]{0,4}(?:[\w.-]{1,64}=[^\s;]{0,256}; ?){0,8}?[\w.-]{1,64}=(?<secret>[\w%.+/=-]{16,})/gi,
    accepts: looksRandom,
  },
  {
    kind: "password in a command",
    hint: /curl|mysql|mariadb|sshpass|redis-cli|login |mongo|sqlcmd|IDENTIFIED/,
    pattern:
      /(?:curl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,64}:|(?:mysql|mariadb)[\w-]{0,8} [^\n]{0,100}?(?<= )-p["']?|(?:(?:docker|podman|az) login|mongo(?:sh|dump|restore)?|sqlcmd) [^\n]{0,100}?(?<= )-[pP] ["']?|IDENTIFIED BY ["']|sshpass -p ?["']?|redis-cli [^\n]{0,100}?(?<= )-a ["']?)(?<secret>[^\s"'`]{4,})/g,
    accepts: (secret) => isSecretValue(secret, "password", "assigned"),
  },
  {
    kind: "password in a command",
    hint: /pass|masterauth|ldap|zip /,
    pattern:
      /(?:\bmasterauth |-pass(?:in|out)? pass:|\bldap[a-z]{3,8} [^\n]{0,200}?(?<= )-w |\b(?:un)?zip [^\n]{0,40}?(?<= )-P |\bhtpasswd -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,128} \S{1,64} )["']?(?<secret>(?!-|pass:)[^\s"'`]{3,255}[^\s"'`.,;)])/g,
    accepts: isUnusual,
  },
  {
    kind: "password in a command",
    hint: / -[pP] /,
    // After a user's name, most programs take -p for the password. To MySQL's it is a prompt, and to others a port.
    pattern:
      / (?:-[uU]|--user(?:name)?) (?<!(?:mysql|mariadb)[^\n]{0,60})\S{1,64} -[pP] ["']?(?<secret>(?![\d-])[^\s"'`]{3,255}[^\s"'`.,;)])/g,
    accepts: isUnusual,
  },
  {
    kind: "password or key",
    hint: /auth|login|cred|sign|verify|hmac/i,
    // The second argument of a call that logs in or signs.
    pattern:
      /(?:(?:auth|login|credentials?)(?: ?[=:] ?)?[([] ?["'][^\s"']{1,64}["']|(?:jwt\.(?:sign|verify|encode|decode)|hmac)\([^\s,()]{1,64}), ?["'](?<secret>[^\n"']{4,128})(?=["'])/gi,
    accepts: (secret) => isSecretValue(secret, "password", "quoted"),
  },
  {
    kind: "password or key",
    hint: /\/|:/,
    // The same in prose, after an address or a usual user name.
    pattern:
      /(?:@[a-z\d-]{1,64}(?:\.[a-z\d-]{1,64}){1,4}`?(?: \/ `?|:(?!\d))|(?<![\w/.-]|chown (?:-R )?)(?:admin|root|postgres(?= )|(?<=\bin as `?)[\w.-]{1,32})`?(?: \/ `?|:))(?<secret>[^\s"'`/:]{5,63}[^\s"'`/:.,;)])(?=[.,;)`"']{0,3}(?:\s|$))/g,
    accepts: (secret) => !/@.*\./.test(secret) && isUnusual(secret),
  },
  {
    kind: "password or key",
    hint: /@tcp|@localhost|@[\w.-]{1,65}:\d|cred|log ?in/i,
    pattern:
      /(?:\w:(?=[^\s:@/]{4,64}@(?:tcp\(|localhost|[a-z][\w.-]{0,64}:\d{2,5}\b))|(?:cred(?:ential)?s(?: are|:)?|log ?in(?: with| as| is|:)) `?[\w.@+-]{1,64}(?::|`? ?\/ ?`?)(?=[^\s/]{6,64}(?:\s|$)))(?<secret>[^\s"'`]{3,63}?[^\s"'`.,;)])(?=@(?:tcp\(|localhost|[\w.-]{1,64}:\d)|[.,;)`]{0,3}(?:\s|$))/gi,
    accepts: isUnusual,
  },
  { kind: "password or key", hint: SECRET_WORD, pattern: NAMED_VALUE, accepts: isNamedSecret },
  { kind: "API token", hint: /(?<![\w+-])[\w+-]{14}/, pattern: LONE_VALUE, accepts: isLoneSecret },
  { kind: "password or key", hint: ODD_WORD_HINT, pattern: ODD_WORD, accepts: isLoosePassword },
];
