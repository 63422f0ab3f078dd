// How programs and people word errors, in any language and for any tool.

const anyOf = (patterns: string): string => `(?:${patterns.trim().split(/\s+/).join("|").replaceAll("~", " ")})`;

/** Words that say that something went wrong. A tilde stands for a space. */
const FAILURE = anyOf(`err errors? fail(?:s|ed|ing|ures?)? fatal panic(?:s|ked)? exception cannot \\w+n't not no unable
  denied refus(?:ed|es|ing) rejected declined missing invalid illegal unexpected(?:ly)? unknown unresolved unrecognized
  unsupported unauthori[sz]ed unreachable unavailable undefined forbidden timed~out timeout locked deadlock abort(?:ed|ing)?
  killed terminated segmentation overflow conflicts? already too~(?:many|long|large) out~of exceeded expired mismatch(?:ed)?
  corrupt(?:ed)? broken bad must violates exit(?:ed~with)?~(?:code|status)`);

/** In capitals, a code has a shape that no other word has. */
const CODE =
  anyOf(`E(?!RRORS?\\b|XPECT|XAMPLE|NABLE|NTRY|XCEPTION|NGINE|XPOSE|XPORT|XTRA|VENT|MPTY|MAIL|XISTS|XPLAIN|DITOR)[A-Z]{4,} EAI_[A-Z]+
  (?:ERR|ERROR|ER|E)_[A-Z\\d_]+ [A-Z][A-Z\\d_]*_(?:ERROR|FAILED|FOUND|DENIED|EXCEEDED|EXPIRED|TIMEOUT|BUSY|LOCKED)
  (?!(?:RFC|ISO|SHA|AES|RSA|ES|CVE)-?\\d)[A-Z]{1,4}\\d{3,5} ORA-\\d{5} SIG(?:SEGV|ABRT|KILL|BUS|ILL)
  [A-Z][A-Za-z\\d]+(?:Error|Exception|Warning)`);

const IS_CODE = new RegExp(`^${CODE}$`);
export const HAS_CODE = new RegExp(`\\b${CODE}\\b`);
export const SAYS_FAILURE = new RegExp(`\\b${FAILURE}\\b`, "i");

/** How an insight says that it is about something going wrong. */
export const TELLS_OF_FAILURE = new RegExp(
  `\\b${anyOf(`errors? fail\\w* flak\\w+ red broken breaks? crash\\w* die[sd]? throws? raises? panics? hangs? stops? exits?
    passes times~out warn\\w* says prints reports complains means? see get gives`)}\\b`,
  "i",
);
/** The words after which it gives a message without quotes. */
export const BEFORE_MESSAGE = new RegExp(
  `\\b${anyOf(`(?:fail|die|stop|crash|exit|panic|end|abort|break|error)\\w*~(?:with|at|in) says? gives? prints? reports?
    throws? raises? complains answers see get hits? error`)}(?::| that)? $`,
  "i",
);
/** How it says what an error means or what to do, rather than that one was once fixed. */
export const EXPLAINS = new RegExp(
  `\\b${anyOf("means? because unless until caused comes~from goes~away you (?:re)?run harmless ignore [.;:]~(?:use|set|pass|try)")}\\b`,
  "i",
);

/** A language's own exceptions, which any bug raises. */
const BUILT_IN = new RegExp(
  `^${anyOf(`Type Value Key Index Attribute Name Runtime Syntax Reference Range Assertion AssertionFailed Import OS IO
    ModuleNotFound FileNotFound Operational Validation HTTP NullPointer NullReference IllegalArgument IllegalState
    Argument InvalidOperation NoMethod Standard ClassNotFound NoClassDefFound Deprecation Experimental Future User`)}(?:Error|Exception|Warning)$`,
);
/** Codes that say little without what they are about: a compiler's, or one for a missing file. */
const BROAD = new RegExp(
  `^${anyOf(`[A-Z]{1,2}\\d+ ENOENT EACCES EPERM EEXIST EINVAL ELIFECYCLE ERR_ASSERTION (?:ERR_)?MODULE_NOT_FOUND
    (?:Timeout|Connection|Abort|Permission|CalledProcess|Parse|SQL)(?:Error|Exception)`)}$`,
);

/** `specific` alone tells which error it is. */
export function kindOfCode(word: string): "specific" | "broad" | "built-in" | undefined {
  if (!IS_CODE.test(word)) return undefined;
  if (BUILT_IN.test(word)) return "built-in";
  return BROAD.test(word) ? "broad" : "specific";
}

/** The words of the messages that every project meets, such as "cannot find module" and "no such file or directory". */
export const STOCK_WORDS = new Set(
  `argument arguments assertion attribute bounds build call called can't check code command compile couldn't declarations default
  defined denied directory doesn't err error errors exception exist exists exit exited expected fail failed failing fails
  failure fatal file files find found function import index invalid line list load main make message method missing module name named
  non-zero npm null object one open package permission process properties property range read reading reference request require
  resolve result return returned run running script status string symbol test tests thread token type types unable
  undefined unexpected unknown use used using value variable version warning`.split(/\s+/),
);
