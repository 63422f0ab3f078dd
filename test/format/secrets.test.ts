// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell placeholders
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { applyRules, redact, TOO_BARE } from "../../src/format/secrets.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { SEEDED } from "./arbitraries.ts";

// Put together at run time, so that no scanner takes this file for a leak.
const random = (length) => "q7Rk2VxM9dLw4TzB8nHc3JfY6sPg5AeU".repeat(8).slice(0, length);
const hex = (length) => "9f86d081884c7d659a2feaa0c55ad015".repeat(2).slice(0, length);
const UUID = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
const pem = (edge) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

const TOKENS = [
  ...["ghp_", "gho_", "github_pat_", "glpat-", "npm_", "hf_", "sk-", "sk-proj-", "sk-ant-api03-", "sk-ant-oat01-"],
  ...["sk_live_", "rk_test_", "whsec_", "xoxb-1234-", "AIza", "ya29.", "GOCSPX-", "pypi-", "xai-", "gsk_", "hvs."],
  ...["dckr_pat_", "123456789:AA", "khala-invite-1-", `SG.${random(22)}.`, `eyJ${random(17)}.eyJ${random(30)}.`],
]
  .map((prefix) => prefix + random(43))
  .concat(`AKIA${random(16).toUpperCase()}`, `${pem("BEGIN")}\n${random(64)}\n${random(9)}=\n${pem("END")}`);

const SECRETS = [
  ...TOKENS.flatMap((token) => ["Use § now.", '{"a":"§"}', "X=§"].map((text) => [text, token])),
  ["§ was pasted", `${pem("BEGIN")} ${random(64)} ${random(64)}`],
  ['"§\\n"', `${pem("BEGIN")}\\n${random(64)}\\n${pem("END")}`],
  ["postgres://app:§@db.internal:5432/shop", "hunter2"],
  ["redis://:§@cache:6379, then flush", "p@ss/w0rd#1"],
  ["(amqp://guest:§@localhost)", "swordfish"],
  ["https://§@git.example.com/a.git", random(32)],
  ["https://api.example.com/v1?token=§&page=2", random(20)],
  ["https://maps.example.com/?q=a&key=§", random(24)],
  ["https://hooks.slack.com/services/§", `T0001/B0002/${random(24)}`],
  ['curl -H "Authorization: Bearer §" localhost', random(24)],
  ["Authorization: Bearer §", "abcdefghijklmnopqrstuvwxyz"],
  ["Authorization: Basic §", "dXNlcjpwYXNz"],
  ["Send Bearer §.", hex(32)],
  ["X-Api-Key: §", hex(32)],
  ["Cookie: theme=dark; sid=§; a=b", random(26)],
  ["curl -u admin:§ localhost", "swordfish"],
  ["mysql -u root -p§ shop", "swordfish"],
  ["run with --password § --verbose", "hunter22"],
  ["run with --api-key=§", random(20)],
  ["DB_PASSWORD=§", "swordfish"],
  ["DB_PASSWORD=§ npm test", "correct-horse-battery-staple"],
  ["PGPASSWORD=§ psql", "Tr0ub4dor&3"],
  ["DB_PASS=§", "s3cret"],
  ["DB_PASSWORD=§", "2024summer"],
  ["DB_PASSWORD=§", "$ecr3t!pw"],
  ["DB_PASSWORD=§", "my-secret-pw"],
  ["export ADMIN_PASSWORD='§'", "correct horse battery"],
  ["Server=db;Password=§;Database=shop", "Sw0rdfish!"],
  ["AWS_SECRET_ACCESS_KEY=§", `${random(13)}/${random(7)}+${random(18)}`],
  ["aws_secret_access_key = §", `/${random(39)}`],
  ["GITHUB_TOKEN=§", hex(40)],
  ["HEROKU_API_KEY=§", UUID],
  ["STRIPE_KEY=§", random(24)],
  ["SECRET_KEY_BASE=§", hex(64)],
  ["API_KEY_STAGING=§", random(20)],
  ["Set `JWT_SECRET=§`.", "keyboardcat"],
  ["AccountKey=§;Suffix=core", `${random(86)}==`],
  ['{"client_secret": "§", "a": 1}', random(20)],
  ['{\\"password\\":\\"§\\"}', "swordfish"],
  ["const apiKey = '§';", "abc123def456"],
  ["password: §", "hunter2"],
  ["**Password:** §", "hunter2"],
  ["The staging password is §.", "Tr0ub4dor3"],
  ["The password for the admin user is `§`", "hunter2"],
  ["The API key is §, keep it", random(24)],
  ["비밀번호는 § 입니다", "hunter22"],
  ...["re_", "pcsk_", "CFPAT-", "EAAG", "sl.", "newvendor_live_", ""].map((start) => [
    "Use § now.",
    start + random(36),
  ]),
  ["Use § now.", `${random(13)}/${random(26)}`],
  ["Use § now.", `${hex(32)}-us12`],
  ...["with token §", "| API key | § |", "gh secret set TOKEN --body §", "token:\n  §", "?X-Amz-Signature=§"].map(
    (text) => [text, random(24)],
  ),
  ...["API_KEY_OPENAI=§", "API_KEYS=§", "GH_PAT=§", 'process.env.API_KEY || "§"'].map((text) => [text, hex(32)]),
  ...["DB_PW=§", "DB_PASSWORD_PRIMARY=§", "POSTGRES_PASSWORD: §", "<password>§</password>", 'password: str = "§"']
    .concat(["ALTER USER app WITH PASSWORD '§'", "IDENTIFIED BY '§'", "docker login -u me -p § host"])
    .concat(['setPassword("§")', "define('DB_PASSWORD', '§');", '{"name":"DB_PASSWORD","value":"§"}'])
    .map((text) => [text, "swordfish"]),
  ...["Use password § there", "Password for staging: §", "Log in with admin / § there", "creds: admin:§", "密码：§"]
    .concat(["root:§@tcp(db:3306)/shop", "app:§@db.internal:5432"])
    .map((text) => [text, "hunter22"]),
  ['password: "§"', "correct.horse.battery"],
  ["DB_PASSWORD=§", "it's4(me)x"],
  [`ok://u:[redacted]@h/a?password=§`, "hunter22"],
];

test.each(SECRETS)("redacts %j (%#)", (text, secret) => {
  const result = redact(text.replace("§", () => secret));
  expect(result.text).toBe(text.replace("§", "[redacted]"));
  expect(result.found).not.toEqual([]);
  expect(redact(result.text)).toEqual({ text: result.text, found: [] });
});

test.each([
  `Fixed in ${hex(40)}, see ${hex(7)} and sha256:${hex(64)}`,
  `Request ${UUID} failed; idempotency key: ${UUID}`,
  `The cache key is ${hex(32)}`,
  `Commit that broke auth: ${hex(40)}`,
  `Fixed the token: ${hex(7)}`,
  "const token = getToken()",
  "token=getToken(user1)",
  "password = await hash(input, 12);",
  "const secret = process.env.JWT_SECRET",
  'password = os.environ["DB_PASSWORD"]',
  "token = res.data.oauth2Token",
  "connect(password=password, token=token)",
  "connect(password=db_password)",
  "refreshToken: undefined breaks it",
  "password: string; token: Promise<string>",
  "if (token === expected2) return",
  "Token::new2(x)",
  "API_KEY=<your-key> TOKEN=${TOKEN} SECRET=$SECRET PASSWORD=%PASSWORD%",
  "API_KEY=your-api-key-here, TOKEN=xxxxxxxx, PASSWORD=********, SECRET=..., PASSWORD=changeme",
  "TOKEN=${{ secrets.NPM_TOKEN }} and PASSWORD=$(cat file)",
  "OPENAI_API_KEY=sk-... or ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
  "Set DB_PASSWORD= to nothing",
  "SLACK_TOKEN=xoxb-xxx PWD=/Users/me",
  "TOKEN_TTL=3600 MAX_TOKENS=4096 PASSWORD_MIN_LENGTH=12 USE_TOKEN=true max_token=100000",
  "PASSWORD_FILE=/run/secrets/db PRIVATE_KEY=./keys/dev.pem PWD=/home/me/app",
  "SORT_KEY=created_at CACHE_KEY=users:v2:list key={item.id} key=user42",
  "postgres://user:password@localhost/db and postgres://u:${PASS}@h and https://u:<pw>@h",
  "ssh://git@example.com:22/a.git, http://localhost:3000/@vite/client, https://example.com/a:b@c",
  "Authorization: Bearer <token>, Authorization: Bearer $TOKEN, Bearer authentication is required",
  "Authorization: Bearer YOUR_ACCESS_TOKEN",
  "Authorization: middleware checks it",
  "The password is hashed with argon2id; the token is base64-encoded; the secret is 32-byte",
  "The password is `required` and the token is `accessToken`",
  "Password: bcrypt, 12 rounds",
  "Token: RS256, secret: see docs/secrets2.md",
  "Auth: OAuth2 with PKCE. Tests pass: 128/128. bypass=cache123",
  "Tests pass: 2048",
  'fetch(url, { credentials: "same-origin" })',
  'label: { password: "Enter your password" }',
  "task-1234567890abcdefghijklmnop and sk-learn-compatible-estimator-wrapper",
  "npm_config_registry_override_for_tests and hf_hub_download_with_progress_bar",
  "Files start with -----BEGIN PRIVATE KEY----- and must stay out of git",
  `"integrity": "sha512-${random(86)}==", h1:${random(43)}= and ssh-ed25519 ${random(68)}`,
  `https://docs.example.com/d/${random(44)}/edit and dist/${random(32)}.js`,
  `The token of customer cus_${random(14)} and user ${random(28)}, folderId: ${random(33)}, pk_live_${random(40)}`,
  "convertUtf8ToBase64WithSha256AndV2 and ERR_HTTP2_INVALID_STREAM_STATE_in_v2",
  `Auth: ${hex(12)}, TOKEN_ID=${hex(32)}, the password ${hex(40)} commit`,
  'password: "Password is required", the password e2e-tests, the password "reset" page',
  "token: `Bearer ${jwt}`, Token: expires_in=3600, tokens: 128000",
  "DB_PASSWORD: must be set, PASSWORD_ALGO=argon2id, login with google/oauth2",
  `npm:react@18.2.0, image:latest@sha256:${hex(64)}, credentials: src/auth2/keys.ts`,
  "mysql -u root -p shop, then mkdir -pv out",
])("leaves %j", (text) => {
  expect(redact(text)).toEqual({ text, found: [] });
});

const HARD_CASES = JSON.parse(readFileSync(new URL("../fixtures/secrets.json", import.meta.url), "utf8"));

test.each(HARD_CASES.secrets)("redacts $text, and an entry that holds it keeps its id", ({ text, secret }) => {
  const written = text.replace("%", () => secret);
  const redacted = redact(written).text;
  expect(redacted).not.toContain(secret);
  expect(redacted.endsWith(`[redacted]${text.split("%")[1]}`)).toBe(true);
  expect(redact(redacted).found).toEqual([]);
  const read = (record) => insightFormat.parse(Buffer.from(record)).entries[0];
  const entry = read(`### [09:10] db — Access\n\n${written}\n\n---\n`);
  const copy = read(insightFormat.serialize(insightFormat.redact(entry)));
  expect([copy.id, copy.key, copy.body.includes(secret)]).toEqual([entry.id, entry.key, false]);
});

test.each(HARD_CASES.harmless)("leaves %j", (text) => {
  expect(redact(text)).toEqual({ text, found: [] });
});

// Model-written and made up. « and » stand around each secret, ⏎ is a line break, and {hex32} is 32 random digits.
const SENTENCES = readFileSync(new URL("../fixtures/secret-sentences.txt", import.meta.url), "utf8")
  .replace(/\{an(\d+)\}/g, (_, length) => random(Number(length)))
  .replace(/\{lo(\d+)\}/g, (_, length) => random(Number(length)).toLowerCase())
  .replace(/\{up(\d+)\}/g, (_, length) => random(Number(length)).toUpperCase())
  .replace(/\{hex(\d+)\}/g, (_, length) => hex(Number(length)))
  .replaceAll("{uuid}", UUID)
  .trim()
  .split(/\r?\n/)
  .map((line) => line.replaceAll("⏎", "\n"));

test.each(SENTENCES.filter((line) => line.includes("«")))("redacts %j", (line) => {
  const { text } = redact(line.replace(/[«»]/g, ""));
  for (const [, secret] of line.matchAll(/«(.*?)»/g)) expect(text).not.toContain(secret);
  expect(redact(text).found).toEqual([]);
});

test.each(SENTENCES.filter((line) => !line.includes("«")))("leaves %j", (text) => {
  expect(redact(text)).toEqual({ text, found: [] });
});

test("redacting twice changes nothing", () => {
  const piece = fc.constantFrom(
    ...TOKENS.slice(0, 4),
    "password",
    "TOKEN",
    "=",
    ": ",
    '"',
    "'",
    " ",
    "://",
    ":",
    "@",
    "h",
    "hunter22",
    "Gl4cier!88",
    hex(32),
    " is ",
    "Bearer ",
    "&",
    "]",
  );
  const property = fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
    const { text } = redact(pieces.join(""));
    expect(redact(text)).toEqual({ text, found: [] });
  });
  fc.assert(property, SEEDED);
});

test("text that is spared the rules is none that they would change", () => {
  const word = fc.array(fc.constantFrom("pass", "pw", "token", "key", "sk", "_", "-", "Xq7", "hunter2", "4", "AKIA"));
  const bare = fc.oneof(
    fc.stringMatching(TOO_BARE),
    word.map((parts) => parts.join("").slice(0, 13)),
  );
  const property = fc.property(bare, (text) => {
    expect(text).toMatch(TOO_BARE);
    expect(applyRules(text)).toEqual({ text, found: [] });
  });
  fc.assert(property, { ...SEEDED, numRuns: 3000 });
});

const TOKEN = TOKENS[0];
const META = `"branch":"${TOKEN}","x":[{"${TOKEN}":1,"password":"swordfish"}]`;

test.each([
  [insightFormat, `### [${TOKEN}] ${TOKEN} — ${TOKEN}\n\n${TOKEN}\n\n---\n`],
  [insightFormat, `### [09:10] db — Title\n\nBody\n\n<!-- khala {"id":"${TOKEN}",${META}} -->\n`],
  [streamFormat, `{"t":"${TOKEN}","s":"${TOKEN}","m":"${TOKEN}","id":"abcd1234",${META}}\n`],
])("an entry by hand is redacted in every field and stays the same entry (%#)", (format, text) => {
  const [entry] = format.parse(Buffer.from(text)).entries;
  const stored = format.serialize(format.redact(entry));
  expect(stored).not.toMatch(/ghp_|swordfish/);
  const [again] = format.parse(Buffer.from(stored)).entries;
  expect([again.id, again.key]).toEqual([entry.id, entry.key]);
  expect(format.redact(again)).toBe(again);
});
