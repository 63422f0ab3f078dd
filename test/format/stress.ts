// Run by load.test.ts in a process of its own, under a memory cap. Prints what it read as JSON.
import { harmless } from "../../src/format/harmless.ts";
import { insightFormat } from "../../src/format/insights.ts";
import { redact } from "../../src/format/secrets.ts";
import { streamFormat } from "../../src/format/stream.ts";

const readers = {
  insights: (bytes) => insightFormat.parse(bytes).entries.map((entry) => insightFormat.serialize(entry) + entry.key),
  stream: (bytes) => streamFormat.parse(bytes).entries.map((entry) => streamFormat.serialize(entry) + entry.key),
  starts: (bytes) => [insightFormat, streamFormat].map((format) => format.recordStart(bytes, bytes.length)),
  secrets: (bytes) => redact(bytes.toString()),
  harmless: (bytes) => harmless(bytes.toString()),
};

const OPENINGS = ["", "### [09:10] a — b\n\n", '{"t":"1","s":"a","m":"'];
const UNITS = [
  ...[
    "#",
    "## [",
    "# ",
    "### [09:10] ",
    "### [09:10] a — b",
    "\n",
    " ",
    "\r",
    "-",
    "- ",
    "---\n",
    "`",
    "```\n",
    "\\",
    "\\n",
  ],
  ...[
    "<!-- khala ",
    "1. ",
    "0",
    "{",
    "}",
    "}\n",
    "[",
    '"',
    '\\"',
    '{"t":',
    '{"t":"1","s":"a","m":"',
    '","a":',
    '"}',
    "\xff\0",
  ],
  ...[
    "a",
    "a.",
    "eyJ",
    "eyJaaaaaaaa.",
    "sk-",
    "key",
    "key=",
    "token is ",
    'password="',
    "://",
    "://a:",
    ":@",
    "Bearer ",
    "curl ",
  ],
  ...[
    "-----BEGIN PRIVATE KEY-----",
    "cookie:a=",
    "password=a.",
    "ghp_",
    "mysql ",
    "aB3+",
    "aB3/",
    "aB3.",
    "{t:",
    ",s:a",
    "login a:",
    "key_a",
    "pw is abcde1, ",
  ],
];

/** Every repeated unit, through every reader. Work that grows with the square of this size would never end. */
function garbage(size: number) {
  let runs = 0;
  for (const opening of OPENINGS) {
    for (const unit of UNITS) {
      const bytes = Buffer.concat([
        Buffer.from(opening),
        Buffer.alloc(size, unit, unit.includes("\xff") ? "latin1" : "utf8"),
        Buffer.from('x"}\n\n---\n'),
      ]);
      for (const read of Object.values(readers)) {
        read(bytes);
        runs++;
      }
    }
  }
  return runs;
}

function count(format, record: string, times: number) {
  try {
    return format.parse(Buffer.alloc(Buffer.byteLength(record) * times, record)).entries.length;
  } catch (error) {
    return error.code;
  }
}

const AT = '"id":"p7c2m9qa","at":"2026-02-06T14:42:07+09:00"';
const jobs = {
  garbage: () => garbage(Number(process.argv[3])),
  stream: () =>
    count(streamFormat, `{"t":"2026-02-06T14:42","s":"auth","m":"Rules now need a signed-in user",${AT}}\n`, 1_000_000),
  insights: () =>
    count(
      insightFormat,
      `\n### [14:42] auth — Title\n\n${"A sentence. ".repeat(20).trim()}\n\n<!-- khala {${AT}} -->\n\n---\n`,
      100_000,
    ),
  flood: () => count(streamFormat, '{"t":"","s":"a","m":""}\n', 8_000_000),
};
console.log(JSON.stringify(jobs[process.argv[2]]()));
