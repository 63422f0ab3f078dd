// An insight that announces a removal is not outdated by it.

export const SPEAKS_OF_REMOVAL = /\b(?:remov|renam|delet|dropp|replac|moved|gone\b|no longer|deprecat)|→|->/i;

const VERB =
  "(?:remov(?:e|ed|ing)|renam(?:e|ed|ing)|delet(?:e|ed|ing)|drop(?:ped|ping)?|replac(?:e|ed|ing)|mov(?:e|ed|ing))";
const BEFORE = new RegExp(
  `\\b(?:${VERB}|instead of|no more|formerly)(?: (?:the|old|legacy|unused|file|function))* \`?$`,
  "i",
);
const AFTER =
  /^(?:\(\))?`?(?: (?:is|are|was|were|has|have|been|will|be|being|now|got|gets))* (?:removed|renamed|deleted|dropped|replaced|moved|gone|deprecated|became|no longer exists|does not exist|→|->)/i;
const REACH = 60;

/** Whether the text says that this name or path was, or will be, removed or renamed. */
export function isSaidToGo(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const end = at + word.length;
    if (BEFORE.test(text.slice(Math.max(0, at - REACH), at)) || AFTER.test(text.slice(end, end + REACH))) return true;
  }
  return false;
}
