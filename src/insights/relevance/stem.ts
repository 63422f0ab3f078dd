/** Stems of words that programmers also write short. Each short form starts its word, as any stem must. */
const SHORT_FORMS = new Map([
  ["argument", "arg"],
  ["authenticat", "auth"],
  ["configur", "config"],
  ["configurat", "config"],
  ["dependenci", "dep"],
  ["directori", "dir"],
  ["document", "doc"],
  ["documentat", "doc"],
  ["environment", "env"],
  ["ids", "id"],
  ["initializ", "init"],
  ["initializat", "init"],
  ["parameter", "param"],
  ["postgresql", "postgr"],
  ["repositori", "repo"],
  ["specificat", "spec"],
]);

function withoutSuffix(word: string): string {
  if (word.endsWith("ion")) return word.length > 6 && /[st]ion$/.test(word) ? word.slice(0, -3) : word;
  const suffix = word.endsWith("ing") ? 3 : word.endsWith("ed") && !word.endsWith("eed") ? 2 : 0;
  if (!suffix) return word;
  const base = word.slice(0, -suffix);
  if (base.length < 3 || !/[aeiouy]/.test(base)) return word;
  return base.length > 3 && /([bgmnprt])\1$/.test(base) ? base.slice(0, -1) : base;
}

/**
 * Cuts English inflections off a word in lower case. A stem is always the start of its word, except that a last y
 * becomes i: that is what lets a scan find a term in raw text.
 */
export function stem(word: string): string {
  if (word.length < 4) return SHORT_FORMS.get(word) ?? word;
  let root = withoutSuffix(word.endsWith("s") && !/[su]s$/.test(word) ? word.slice(0, -1) : word);
  if (root.length > 3 && root.endsWith("e")) root = root.slice(0, -1);
  else if (root.length > 3 && root.endsWith("y")) root = `${root.slice(0, -1)}i`;
  return SHORT_FORMS.get(root) ?? root;
}
