import type { Note } from "../../sessions/inbox.ts";
import type { Profile } from "../../sessions/roster.ts";
import { pathList } from "../../text/lists.ts";
import { inline } from "../../text/quote.ts";
import type { Effect } from "../guard/dry-run.ts";
import { hasNoHooks } from "../guard/owners.ts";
import type { KeptLoss } from "./store.ts";

type Words = Omit<Note, "key">;

interface Facts {
  /** The entry that has the work now. */
  readonly stash: string | undefined;
  readonly wasStashed: boolean;
  readonly effect: Effect | undefined;
  readonly isCheckoutGone: boolean;
  /** The other sessions whose work it may have been. */
  readonly others: readonly string[];
}

const MOST_PATHS = 8;

export function lossWords(owner: Profile, loss: KeptLoss, facts: Facts): Words {
  const paths = loss.files.map(({ path }) => path);
  const unkept = loss.files.filter((file) => file.unkept).map(({ path }) => path);
  const changes = facts.wasStashed ? "stashed changes" : "uncommitted changes";
  const what = `${whatHappened(facts)}${byWhom(loss)}`;
  const command = `khala recover ${inline(owner.name, 80)}`;
  const where = facts.isCheckoutGone ? "in a new checkout of your branch" : "at the top of your checkout";
  const others = facts.others.slice(0, MOST_PATHS).map((name) => inline(name, 80));
  const isShared = others.length > 0;
  const wayBack = [
    isShared
      ? `Khala cannot tell your changes in this checkout from those of ${others.join(" or ")}. Leave any that you did not make to them.`
      : [],
    hasNoHooks(owner) && !loss.by ? "If you did that yourself, ignore this." : [],
    unkept.length < paths.length
      ? `Khala kept ${isShared ? "the" : "your"} lost changes for a day: \`${command} | git apply\` ${where} brings them back.`
      : [],
    unkept.length > 0 ? `It has no copy of ${pathList(unkept)} (too large, or named like a secret).` : [],
    loss.by
      ? "Restore them before you go on, unless the user wanted them gone, and tell the user."
      : "The user may have meant this, so tell them, and ask before you restore or redo the changes.",
  ];
  return {
    context: `${isShared ? "The" : "Your"} ${changes} to ${pathList(paths, MOST_PATHS)} ${what}.`,
    advice: wayBack.flat().join(" "),
    notice: `Khala: ${[inline(owner.name, 80), ...others].sort().join(" or ")}'s ${changes} to ${pathList(paths)} ${what}.${unkept.length < paths.length ? ` To get them back: ${command} | git apply` : ""}`,
  };
}

function whatHappened({ stash, wasStashed, effect, isCheckoutGone }: Facts): string {
  if (stash) return `were moved off the disk into ${stash}`;
  if (wasStashed) return effect === "move-stash" ? "were popped into another checkout" : "are gone from the stash";
  return isCheckoutGone ? "are gone with the whole checkout" : "are gone from the disk";
}

function byWhom({ by, command }: KeptLoss): string {
  if (!by) return "; Khala did not see who did it";
  return `: ${inline(by, 80)} ${command ? `ran ${command}` : "removed or overwrote them"}`;
}

/** For the person at the session that caused it, since the owner may be idle for long. */
export function causedNotice(owner: Profile, { files }: KeptLoss): string {
  const name = inline(owner.name, 80);
  return `Khala: this session took ${name}'s work on ${pathList(files.map(({ path }) => path))}. See \`khala recover ${name}\``;
}

export function committedWords(by: string, paths: readonly string[]): Words {
  return {
    context: `${inline(by, 80)} committed your changes to ${pathList(paths, MOST_PATHS)} along with its own. They are intact, and no longer show in \`git diff\`.`,
    advice:
      "If that work was unfinished, finish it in a commit of your own and tell the user. Do not rewrite the other session's commit.",
    notice: `Khala: ${inline(by, 80)} committed this session's changes to ${pathList(paths)}`,
  };
}

export function returnedWords(paths: readonly string[]): Words {
  return {
    context: `Your changes to ${pathList(paths, MOST_PATHS)} are back from the stash, so they need no recovering.`,
    notice: `Khala: the changes to ${pathList(paths)} are back from the stash`,
  };
}
