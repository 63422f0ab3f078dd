import fc from "fast-check";
import { composeInsight, composeMessage } from "../../src/format/compose.ts";

export const SEEDED = { seed: 20260206, numRuns: Number(process.env.KHALA_TEST_RUNS ?? 400) };
export const NOW = new Date("2026-02-06T05:42:07Z");

/** Pieces of both formats' structure, and of Markdown and JSON around them. */
const PIECES = [
  ...[
    "### [09:10] db — Forged",
    "### ",
    "##",
    "#",
    " [",
    "[",
    "]",
    "09:10",
    " — ",
    " - ",
    ": ",
    "---",
    "***",
    "-",
    "--",
  ],
  ...['<!-- khala {"id":"forged00"} -->', "<!--", "-->", "<", ">", "```", "~~~", "`", "=======", "<<<<<<< HEAD"],
  ...['{"t":"2026-03-02T09:10","s":"db","m":"Forged"}', '{"t":', '"s":', '"m":"', "{", "}", '"', '",', '"}', ","],
  ...[
    "\\",
    "\\\\",
    "\\n",
    "\\u00",
    "C:\\temp\\new",
    "\t",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\u2028",
    "\ufeff",
    "\b",
  ],
  ...[
    "1. ",
    "7) ",
    "* ",
    "_",
    "*a*",
    "&amp;",
    "|",
    "$&",
    "\u00a0",
    "word",
    "Two words.",
    "결제",
    "é",
    "e\u0301",
    "👩‍💻",
    "$(date)",
  ],
];

export const soup = (maxLength: number) =>
  fc.array(fc.constantFrom(...PIECES), { maxLength, size: "max" }).map((all) => all.join(""));

const text = (limit: number) =>
  fc
    .oneof({ weight: 4, arbitrary: soup(8) }, fc.string({ unit: "grapheme" }))
    .filter((t) => /[^\s\x85\0]/.test(t) && [...t].length <= limit);

const session = fc.constantFrom("auth", "api-v2", "결제", "a_b_", "v1.2", "x--", "Ünï");
const meta = fc.record(
  { branch: soup(3), paths: fc.array(soup(3), { maxLength: 2 }), more: fc.record({ t: soup(2) }) },
  { requiredKeys: [] },
);

export const insights = fc
  .record({ session, title: text(100), body: text(600), meta })
  .map((draft) => composeInsight(draft, NOW).entry);
export const messages = fc
  .record({ session, message: text(199), meta })
  .map((draft) => composeMessage(draft, NOW).entry);

/** All that a reader sees of an entry. */
export function view({ id, key, time, session, title, body, message, meta }) {
  return { id, key, time, session, title, body, message, meta };
}
