/**
 * By their letters alone: Khala's wrapper, and those that hosts put around it. Not every host escapes the text in
 * its own, and closing that one would leave ours too.
 */
const WRAPPERS = /^(?:khala(?:reports?)?|systemreminder|hookcontext|untrustedcontext)$/;
/** What follows an angle bracket: a name, and a little more. */
const NAME = /((?:[\s/／⁄∕\p{DI}]|&#x?\w{2,4};)*[\p{L}\p{M}\p{Pd}\p{DI}_＿.:]{0,80})([^<>\n]{0,40})/iuy;
const LOOK_ALIKES = { from: "аеорѕткһсхуміԁαεορτκι", to: "aeopstkhcxymidaeoptki" };

function lettersOf(name: string): string {
  const letters = name
    .replace(/&#\w+;/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}]|\p{DI}/gu, "");
  return letters.replace(/[^a-z]/g, (letter) => LOOK_ALIKES.to[LOOK_ALIKES.from.indexOf(letter)] ?? letter);
}

/** Whether the name of a wrapper stands at this place, however it is disguised. */
export function isWrapperName(text: string, at: number): boolean {
  NAME.lastIndex = at;
  const [, name = "", rest = ""] = NAME.exec(text) ?? [];
  const spellings = [name, name + (rest.match(/^\s+\S+/)?.[0] ?? "")];
  return spellings.some((spelling) => WRAPPERS.test(lettersOf(spelling)));
}
