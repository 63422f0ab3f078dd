import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Ranker } from "../../../src/insights/relevance/ranker.ts";

const doc = (title, body = "", paths = []) => ({ title, body, paths });
const titles = (docs) => docs.map(({ title }) => title);
const ALL = { limit: Infinity };

/** Docs on other subjects, in words that no test asks for. */
function filler(count) {
  const word = (n) => `zq${(n % 701).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}k`;
  return Array.from({ length: count }, (_, n) =>
    doc(`Fix the ${word(n)} ${word(n * 7)} test`, `Run the build and update ${word(n * 13)}.`, [`lib/${word(n)}.js`]),
  );
}

describe.each(["cold", "warm"])("search, %s", (state) => {
  const search = (docs, query, selection = ALL) => {
    const ranker = new Ranker([...docs, ...filler(20)]);
    if (state === "warm") ranker.warm();
    return titles(ranker.search(query, selection));
  };

  const styles = ["refreshToken", "refresh_token", "REFRESH_TOKEN", "refresh-token", "refresh token", "RefreshTokens"];
  test.each(styles)("%s finds every other style", (query) => {
    const docs = styles.map((style) => doc(style));
    expect(search(docs, query).sort()).toEqual([...styles].sort());
  });

  test.each([
    ["websocket", "WebSocket"],
    ["web socket", "websockets"],
    ["parser", "XMLParser"],
    ["url", "baseURLs"],
    ["id", "userIds"],
    ["retry", "retries"],
    ["retried", "retrying"],
    ["caching", "caches"],
    ["log", "logged"],
    ["migrate", "migrations"],
    ["class", "classes"],
    ["status", "statuses"],
    ["key", "keys"],
    ["auth", "authentication"],
    ["configuration", "config"],
    ["postgres", "PostgreSQL"],
    ["cafe", "Café"],
    ["токен", "ТОКЕН"],
    ["api", "ＡＰＩ"],
    ["토큰", "리프레시토큰은 만료된다"],
    ["토큰을".normalize("NFD"), "토큰이 없다"],
    ["키", "API키는 비밀이다"],
    ["키를", "키가 없다"],
    ["トークン", "認証トークンを更新する"],
    ["ひらがな", "これはひらがなです"],
    ["数据库", "连接数据库之前先登录"],
    ["锁", "迁移会锁住表"],
    ["the who", "The Who"],
  ])("%s finds %s", (query, title) => {
    expect(search([doc("Nothing else"), doc(title)], query)[0]).toBe(title);
  });

  test("gives only matches", () => {
    const docs = [doc("Catalog"), doc("Stringent"), doc("데이터")];
    for (const query of ["log", "cat", "토큰", "", " ?! ", "(["]) expect(search(docs, query)).toEqual([]);
  });

  test("puts all the words before one, a title before a body, and the newer of equals first", () => {
    const docs = [doc("Both", "The pool has a timeout."), doc("Pool"), doc("Old", "A pool."), doc("New", "A pool.")];
    expect(search(docs, "pool timeout")).toEqual(["Both", "Pool", "New", "Old"]);
  });

  test("finds the words of a path", () => {
    expect(search([doc("Rounding", "", ["src/billing/invoice.ts"])], "invoices")).toEqual(["Rounding"]);
  });

  test("fills the limit with kept docs, and asks about no more than it needs", () => {
    const asked = [];
    const keep = ({ title }) => asked.push(title) && title !== "pool 4";
    const docs = [1, 2, 3, 4].map((n) => doc(`pool ${n}`));
    expect(search(docs, "pool", { limit: 2, keep })).toEqual(["pool 3", "pool 2"]);
    expect(asked).toEqual(["pool 4", "pool 3", "pool 2"]);
  });
});

describe("search for a path", () => {
  const others = Array.from({ length: 2000 }, (_, n) => doc(`Note ${n} on the db schema`, "", [`src/db/part${n}.ts`]));
  const docs = [
    doc("Columns are snake case", "", ["src/db/schema.ts"]),
    doc("Pools are small", "", ["src/db"]),
    ...others,
  ];
  const ranker = new Ranker([...docs, doc("Named", "See lib/queue/index.ts for it.")]);
  const search = (query) => titles(ranker.search(query, ALL));

  test.each(["src/db/schema.ts", "./src/db/schema.ts:12", "`db/schema.ts`", "schema.ts", "src\\db\\schema.ts"])(
    "%s finds only the doc on that file",
    (query) => expect(search(query)).toEqual(["Columns are snake case"]),
  );

  test("a folder finds all below it, and a file without docs finds its folder's", () => {
    expect(search("src/db/")).toHaveLength(2002);
    expect(search("src/db/unknown.ts")).toEqual(["Pools are small"]);
    expect(search("src/web/unknown.ts")).toEqual([]);
  });

  test("a name that many files have finds them anywhere", () => {
    expect(search("index.ts")).toEqual(["Named"]);
  });

  test("with words, the docs on the path come first", () => {
    expect(search("pools src/db/schema.ts")).toEqual(["Columns are snake case", "Pools are small"]);
  });
});

describe("rank", () => {
  const docs = [
    doc("Invoices round half up", "", ["src/billing/money.ts"]),
    doc("Amounts are whole cents", "", ["src/billing/money.ts"]),
    doc("Login needs a nonce", "", ["src/auth/login.ts"]),
    doc("Sessions end after an hour", "", ["src/auth"]),
    doc("Staging sleeps at night"),
    ...filler(1000),
  ];
  const ranker = new Ranker(docs);
  const first = (interest, limit) => titles(ranker.rank(interest, { limit }));

  test.each([{}, { task: "unheard-of" }, { files: ["elsewhere/x.rs"] }])("is newest first for %j", (interest) => {
    expect(ranker.rank(interest, ALL)).toEqual(docs.toReversed());
  });

  test("lifts what shares a file with the best match", () => {
    expect(first({ task: "invoice rounding" }, 2)).toEqual(["Invoices round half up", "Amounts are whole cents"]);
  });

  test("follows the session's files, and the files that a prompt names", () => {
    const expected = ["Login needs a nonce", "Sessions end after an hour"];
    expect(first({ files: ["src/auth/login.ts"] }, 2)).toEqual(expected);
    expect(first({ prompts: ["look at src/auth/login.ts"] }, 2)).toEqual(expected);
  });

  test("puts the latest prompt before an earlier one", () => {
    expect(first({ prompts: ["the nonce", "why is staging down"] }, 1)).toEqual(["Staging sleeps at night"]);
    expect(first({ prompts: ["why is staging down", "the nonce"] }, 1)).toEqual(["Login needs a nonce"]);
  });

  test("keeps the best match on top when its only file is one that many share", () => {
    const shared = filler(200).map((other) => ({ ...other, paths: ["package.json"] }));
    const crowded = new Ranker([doc("Pin zod to 3", "", ["package.json"]), ...shared, ...filler(800)]);
    expect(titles(crowded.rank({ task: "upgrade zod" }, { limit: 1 }))).toEqual(["Pin zod to 3"]);
  });

  test("lifts no file when only docs without paths match", () => {
    const few = new Ranker([doc("Rounding", "", ["billing/tax.txt"]), doc("Tokens expire"), doc("Newest")]);
    expect(titles(few.rank({ task: "tokens" }, ALL))).toEqual(["Tokens expire", "Newest", "Rounding"]);
  });

  test.each([
    ["its whole name", "Speed up RawTypes", "pkg/raw_types.py", "pkg/types_of_raw_input.py"],
    ["its folder's name", "Speed up billing", "pkg/billing/views.py", "pkg/billing_legacy/views.py"],
    ["the folder of an index file", "Speed up cors", "pkg/cors/index.ts", "pkg/cors/helper.ts"],
  ])("takes a file for likelier when the task says %s", (_, task, likely, other) => {
    // The best match by its text has the first place, whatever its files.
    const rivals = new Ranker([doc(task), doc("Wanted", "", [likely]), doc("Other", "", [other]), ...filler(50)]);
    expect(titles(rivals.rank({ task }, { limit: 3 })).filter((title) => /Wanted|Other/.test(title))[0]).toBe("Wanted");
  });

  test("takes a doc that was added later into account", () => {
    const growing = new Ranker(docs);
    growing.warm();
    growing.add(doc("Queues drop duplicates", "", ["src/queue.ts"]));
    growing.add(doc("Unrelated"));
    expect(titles(growing.rank({ task: "queue" }, { limit: 1 }))).toEqual(["Queues drop duplicates"]);
  });
});

const KNOWN = [
  doc("Stripe webhooks need the raw body", "The signature check fails once express.json has parsed the request."),
  doc("Access tokens expire after 15 minutes", "Call rotateSessionKey before long uploads, or they fail with a 401."),
  doc("결제 웹훅은 서명 검증이 필요하다", "원본 본문으로 검증해야 한다."),
];

describe.each([0, 10_000])("among %i other docs", (count) => {
  const ranker = new Ranker([...KNOWN, ...filler(count)]);
  ranker.warm();
  const pasted = "at Object.run (node:internal/modules/loader:1105:14)\n".repeat(300);

  test.each([
    ["Why does the Stripe webhook signature fail?", 0],
    ["Let's work on the Stripe webhook handler and make it record each event in the audit table", 0],
    [`${pasted}my access token keeps expiring\n${pasted}`, 1],
    ["who calls rotate_session_key?", 1],
    ["웹훅 서명 검증을 고쳐줘", 2],
  ])("prompt %# matches strongly", (prompt, index) => {
    expect(ranker.strongMatches(prompt, ALL)).toEqual([KNOWN[index]]);
  });

  test.each([
    "",
    "continue",
    "Please fix the failing test, run the build and update the code",
    "Make the body of the page a darker grey",
    "Give me a summary of the last 15 commits",
    "Draw a stripe along the header. Then list the webhooks of our chat bot, with owner and channel.",
    "테스트를 실행하고 코드를 수정해줘",
    pasted.repeat(100),
  ])("unrelated prompt %# matches nothing", (prompt) => {
    expect(ranker.strongMatches(prompt, ALL)).toEqual([]);
  });

  test.each([
    [KNOWN[0], 0],
    [doc("Use the raw body for Stripe webhooks", "Parsing it first breaks signature verification."), 0],
    [doc("Access tokens now expire after 60 minutes", "The lifetime was raised in the identity provider."), 1],
    [doc("Long uploads get a 401", "The access token expires in 15 minutes, so call rotateSessionKey."), 1],
    [doc("결제 웹훅에는 서명 검증이 필요합니다", "본문을 바꾸면 안 된다."), 2],
  ])("restatement %# is similar", (restatement, index) => {
    expect(ranker.similar(restatement)).toBe(KNOWN[index]);
    expect(ranker.similar(restatement, { keep: (other) => other !== KNOWN[index] })).toBeUndefined();
  });

  test.each([
    doc("Stripe prices are in cents", "Divide by 100 before showing an amount."),
    doc("Uploads go to the staging bucket", "The production bucket refuses access from a laptop."),
    doc("", ""),
  ])("another subject %# is not similar", (other) => {
    expect(ranker.similar(other)).toBeUndefined();
  });
});

test("about gives each doc on a file once, newest first", () => {
  const docs = [doc("a", "", ["src/auth/"]), doc("b", "", ["src/db.ts"]), doc("c", "", ["login.ts", "src/auth"])];
  expect(titles(new Ranker(docs).about("src/auth/login.ts"))).toEqual(["c", "a"]);
});

test("warming stops when its time is up, and goes on from there", () => {
  const ranker = new Ranker(filler(1000));
  let slices = 1;
  while (!ranker.warm(0)) slices++;
  expect(slices).toBeGreaterThan(10);
  expect(ranker.search("build", ALL)).toHaveLength(1000);
});

test("every answer is the same cold, partly warm and warm", () => {
  const pieces = [
    ..."_-  ./",
    ..."retry ies Token token ID s ing config uration é ß ẞ İ Σ ς ﬁ Ａ 키 토큰 を 認証 7 😀".split(" "),
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 });
  const anyDoc = fc.record({ title: text, body: text, paths: fc.array(text, { maxLength: 2 }) });
  fc.assert(
    fc.property(fc.array(anyDoc, { minLength: 30, maxLength: 40 }), text, (docs, query) => {
      const answers = (ranker) =>
        [
          ranker.search(query, ALL),
          ranker.rank({ task: query, files: [query] }, ALL),
          ranker.strongMatches(query, ALL),
          [ranker.similar(doc(query))],
        ].map((found) => found.map((each) => docs.indexOf(each)));
      const [cold, partly, warm] = [docs, docs.slice(0, 15), docs].map((some) => new Ranker(some));
      partly.warm();
      for (const later of docs.slice(15)) partly.add(later);
      warm.warm();
      expect(answers(cold)).toEqual(answers(warm));
      expect(answers(partly)).toEqual(answers(warm));
    }),
    { seed: 1, numRuns: 400 },
  );
});
