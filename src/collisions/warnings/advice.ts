import type { Note } from "../../sessions/inbox.ts";
import { pathList } from "../../text/lists.ts";
import { inline } from "../../text/quote.ts";
import type { ResolvePhrases } from "../resolve-phrases.ts";
import type { Dispute } from "./disputes.ts";
import { landedLines } from "./landed.ts";

// What Khala itself asks of a session with a conflict. It stands outside the quoted reports.

type Words = Omit<Note, "key">;

const nameOf = (name: string): string => inline(name, 80);

function ownTask(phrases: ResolvePhrases): string {
  return `Finish your own change as it should be, then ${phrases.resolve} before you end your turn.`;
}

export function roleAdvice(other: string, isOwn: boolean, phrases: ResolvePhrases): string {
  const role = isOwn
    ? `The conflict with ${nameOf(other)} is yours to settle. ${ownTask(phrases)}`
    : `${nameOf(other)} is to settle the conflict between you. Carry on with your task, and do not work around it.`;
  return `${role} ${phrases.changes(other)} shows the rest of that work.`;
}

export function parentAdvice(checkout: string): string {
  return `A subagent's work has a conflict. If it is still open when the subagent has finished, run \`khala resolve\` in its worktree (${inline(checkout, 200)}). Merge its branch with \`khala merge\`.`;
}

export function handOverWords(other: string, paths: readonly string[], isOwn: boolean, phrases: ResolvePhrases): Words {
  const conflict = `conflict with ${nameOf(other)} in ${pathList(paths)}`;
  return {
    advice: isOwn
      ? `The ${conflict} is still open, and is now yours to settle. ${ownTask(phrases)}`
      : `${nameOf(other)} is now to settle your ${conflict}. Carry on with your task.`,
  };
}

/** The session that resolved it has had its answer, so only its user is told. */
export function settledWords(dispute: Dispute, paths: readonly string[], isOwnWork: boolean): Words {
  const { party, theirSide, resolved } = dispute;
  const conflict = `conflict with ${nameOf(party.name)} in ${pathList(paths)}`;
  if (theirSide.kind === "main") {
    const otherwise = resolved.some(({ ours }) => ours.part)
      ? "since a rebase does not stop at a clash of names or numbers"
      : "or run `khala merge` when a rebase stops";
    const how = `\`khala merge\` has the resolution: merge with \`khala merge ${nameOf(party.name)}\`, ${otherwise}`;
    return {
      context: landedLines(dispute, resolved).join("\n") || undefined,
      advice: `Work that has landed makes a ${conflict}. ${how}.`,
      notice: `Khala: the ${conflict} is resolved. ${how}`,
    };
  }
  const advice = `The ${conflict} is resolved, and \`khala merge\` applies that when the branches meet. Your checkout needs no change.`;
  return {
    advice: isOwnWork ? undefined : advice,
    notice: `Khala: the ${conflict} is resolved. Land it with \`khala merge\``,
  };
}

export function goneWords(other: string): Words {
  const news = `conflict with ${nameOf(other)} has gone away`;
  return { advice: `The ${news}. There is nothing to resolve.`, notice: `Khala: the ${news}` };
}

export function unionAdvice(path: string): string {
  const name = inline(path, 120);
  return `Both sides only add lines to ${name}. Suggest to the user the line \`${name} merge=union\` in .gitattributes, with which git keeps both.`;
}

export function stalledNotice(other: string, paths: readonly string[]): string {
  return `Khala: the conflict with ${nameOf(other)} in ${pathList(paths)} is still open, and no session is at work on it. Ask one to resolve it, or run \`khala resolve\`.`;
}
