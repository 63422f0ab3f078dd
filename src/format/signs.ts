/**
 * An insight's text with its signs, less what a Markdown formatter may respell. `> 3` and `< 3` come out different,
 * `*a*` and `_a_` the same.
 */

/** Text in which no formatter finds anything to change. Nearly all bodies and titles are such. */
const PLAIN = /^(?!.*---)[A-Za-z][!"$-)+-;=-[^a-{}]*(?: [!"$-)+-;=-[^a-{}]+)*$/;
/** Gives the language and the code. */
const FENCE =
  /^[ \t>]*(?:`{3,}|~{3,})(?![`~])[ \t]{0,4}(?=([\w+#-]*))[^`\n]*\n((?:(?!.*(?:```|~~~)).*\n)*?)[ \t>]*(?:`{3,}|~{3,})[ \t]*$/gm;
/** Formatters lay out the code in a fence anew, unless it is in one of these languages. */
const LEFT_ALONE = /^(?:|sh|bash|zsh|shell|console|diff|te?xt)$/i;
/** A rule, a heading's underline, or the line under a table's head. */
const RULE = /^[-=*_|:> \t]{3,}$/gm;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|: \t]+$/m;
const LIST_OR_QUOTE = /^(?:[ \t]{0,40}(?:>|[-*+](?=[ \t]+\S)|\d{1,9}[.)](?!\S))){1,20}/gm;
const CODE_SPAN = /`([^`]+)`/;

export function titleWithSigns(title: string): string {
  return PLAIN.test(title) ? title : spacedEvenly(inlineText(title));
}

export function bodyWithSigns(body: string): string {
  if (PLAIN.test(body)) return body;
  if (/^[A-Za-z][^\r\n]*$/.test(body)) return spacedEvenly(inlineText(body));
  // Splitting gives prose, then for each fence its language, its code and more prose.
  const parts = body.replace(/\r\n?/g, "\n").split(FENCE);
  const texts = parts.map((part, index) => {
    if (index % 3 === 0) return proseText(part);
    if (index % 3 === 1) return "";
    return LEFT_ALONE.test(parts[index - 1] ?? "") ? part : operatorsAndWords(part);
  });
  return spacedEvenly(texts.join(" "));
}

function proseText(prose: string): string {
  const text = prose.replace(RULE, "").replace(LIST_OR_QUOTE, "");
  return inlineText(TABLE_RULE.test(prose) ? text.replaceAll("|", " ") : text);
}

/** A code span stays as it is. */
function inlineText(text: string): string {
  return text
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 ? part : withoutMarkupStyle(part)))
    .join("")
    .replaceAll("`", "");
}

function withoutMarkupStyle(text: string): string {
  if (!/[\\#*_<\]‘’“”]|---/.test(text)) return text;
  return text
    .replace(/\\+(?=[!-/:-@[-`{-~]|\s|$)/g, "")
    .replace(/(?<!\S)(?:#+|[-*_]{3,})(?!\S)/g, "")
    .replace(/<(https?:[^\s<>]+)>/g, "$1")
    .replace(/(\]\([^\s()]+ )'([^']*)'\)/g, '$1"$2")')
    .replaceAll("_", "*")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** Without the layout, quotes, brackets and separators of code, and with each number in one spelling. */
function operatorsAndWords(code: string): string {
  return code
    .toLowerCase()
    .replace(/(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/g, (number) => String(Number(number)))
    .replace(/[\s'"\\;,()]/g, "")
    .replace(/=\|(?!\|)/g, "=");
}

/** Any run of white space is one space. Beside other scripts it is none, since formatters add and remove it there. */
function spacedEvenly(text: string): string {
  if (/^[!-~]+(?: [!-~]+)*$/.test(text)) return text;
  return text
    .replace(/\s+/g, " ")
    .replace(/ (?![!-~])|(?<![!-~]) /g, "")
    .normalize("NFC");
}
