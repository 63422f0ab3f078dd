import { authorOf } from "../../format/author.ts";
import { LIMITS, shorten } from "../../format/limits.ts";
import { openEdits } from "../../sessions/activity.ts";
import type { Step } from "../../sessions/feature.ts";
import { postNote } from "../../sessions/inbox.ts";
import { addAll, plainState, type StateKind } from "../../sessions/journal.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { writeMessage } from "../../store/messages.ts";
import { pathList } from "../../text/lists.ts";
import { claimRecords, isHeldBy, liveClaims } from "./current.ts";
import { type Claim, claimOn, patternsOf } from "./records.ts";
import { editedInsideWords } from "./wording.ts";

// An edit inside a claim becomes a stream line, which is how it reaches a holder on another machine too.

const KIND = "claim-edit";
const MOST_PATHS = 10;
/** A check has put a command's changes down to its session long before this. */
const RECENT_MS = 5 * 60_000;

/** When the session's last claim runs out. Sessions without a claim need not search for such lines. */
const HOLDING = plainState("claim-holding", { until: 0 });

/** Each claim and path that has had its line. */
const ANNOUNCED: StateKind<Set<string>, readonly string[]> = {
  name: "claim-edits",
  initial: () => new Set(),
  apply: addAll,
};

export function noteHolding(session: Session, until: string): void {
  const journal = session.journal(HOLDING);
  journal.add({ until: Math.max(journal.read().until, Date.parse(until)) });
}

export function announceEditsInClaims(session: Session, step: Step): void {
  const { to } = step;
  const edited = [...step.edited, ...step.editedElsewhere.flatMap(({ paths }) => paths)];
  const { project, place } = session;
  const byCommand = openEdits(session, place.checkout).filter(([, edit]) => edit.byCommand && to - edit.at < RECENT_MS);
  const claims = edited.length + byCommand.length > 0 ? liveClaims(project) : [];
  if (claims.length === 0) return;
  // In the holder's own checkout, a file's time does not tell whose command changed it.
  const isElsewhere = ({ holder }: Claim): boolean =>
    !rosterOf(project)
      .live()
      .some(({ author, checkout }) => author === holder && checkout === place.checkout);
  const later = byCommand.filter(([path, { at }]) => {
    const claim = claimOn(claims, path);
    return claim && at > Date.parse(claim.record.at ?? "") + 1000 && isElsewhere(claim);
  });
  const journal = session.journal(ANNOUNCED);
  const candidates = [...new Set([...edited, ...later.map(([path]) => path)])];
  for (const claim of claims.filter((each) => !isHeldBy(each, session.author))) {
    const keyOf = (path: string): string => `${claim.id} ${path}`;
    const paths = candidates.filter((path) => claimOn(claims, path) === claim && !journal.read().has(keyOf(path)));
    if (paths.length === 0) continue;
    journal.add(paths.map(keyOf));
    const message = shorten(`Edited inside ${claim.name}'s claim: ${pathList(paths)}`, LIMITS.message);
    const meta = { kind: KIND, holder: claim.record.meta.by, paths: paths.slice(0, MOST_PATHS) };
    writeMessage(project, session.author, message, meta);
  }
}

export function tellHolder(session: Session): void {
  if (session.parent || session.journal(HOLDING).read().until < Date.now()) return;
  const { project, profile } = session;
  for (const record of claimRecords(project)) {
    if (record.meta.kind !== KIND || record.meta.holder !== profile.author) continue;
    postNote(session, { key: `claim edit ${record.key}`, ...editedInsideWords(authorOf(record), patternsOf(record)) });
  }
}
