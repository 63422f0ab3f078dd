import { recordNamed } from "../delivery/reader.ts";
import { KhalaError } from "../errors.ts";
import type { InsightEntry, StreamEntry } from "../format/entries.ts";
import { bareId } from "../format/identity.ts";
import { log, retract, share, stateTask } from "../hub/writing.ts";
import { titleText } from "../insights/card-text.ts";
import { cardsFor } from "../insights/cards.ts";
import { type Catalog, catalogOf, InsightDoc } from "../insights/catalog.ts";
import { indexSoon } from "../insights/indexing.ts";
import type { Session } from "../sessions/session.ts";
import type { Written } from "../store/messages.ts";
import { givenPath } from "../store/paths.ts";
import { wrap } from "../text/quote.ts";
import { TEXT, TEXT_OR_TEXTS, TEXTS, type Values } from "./arguments.ts";
import { defineTool, redactionRemark } from "./tool.ts";

const RETRY_MS = 30_000;

class LastMessage {
  sent: { message: string; at: number; written: Written<StreamEntry> } | undefined;
}

const ARGUMENTS = {
  message: TEXT,
  title: TEXT,
  body: TEXT,
  paths: TEXTS,
  for: TEXT,
  task: TEXT,
  replaces: TEXT_OR_TEXTS,
  retracts: TEXT_OR_TEXTS,
};

export const shareTool = defineTool(ARGUMENTS, {
  name: "share",
  description: "After /khala: tell other sessions. title+body is an insight.",
  run(session, input, cwd) {
    const writes = writesFor(session, input, cwd);
    if (writes.length === 0) {
      throw new KhalaError("bad-input", "Nothing to share. Give `message`, `title` and `body`, or `task`.");
    }
    const done: string[] = [];
    try {
      for (const write of writes) done.push(write());
    } catch (cause) {
      if (done.length === 0 || !(cause instanceof KhalaError)) throw cause;
      throw new KhalaError(cause.code, `${done.join(" ")} The rest was not: ${cause.message}`, { cause });
    }
    return done.join(" ");
  },
});

function writesFor(session: Session, input: Values<typeof ARGUMENTS>, cwd: string): (() => string)[] {
  const { title, body, message } = input;
  const task = input.task?.trim();
  const replaces = input.replaces.map(bareId);
  const retracts = input.retracts.map(bareId);
  const paths = input.paths.map((path) => givenPath(session.place, cwd, path));
  if (retracts.length > 0 && replaces.length > 0) {
    throw new KhalaError("bad-input", "Give `replaces` or `retracts`, not both. Make two calls.");
  }
  // With only one of `body` and `message`, either name means the text.
  const text = body ?? message;
  const isInsight = title !== undefined || replaces.length > 0 || (body !== undefined && message !== undefined);
  const line = isInsight || retracts.length > 0 ? body && message : text;

  const writes: (() => string)[] = [];
  if (task)
    writes.push(
      () => `Task recorded.${task === session.profile.task ? "" : redactionRemark(stateTask(session, task))}`,
    );
  if (line) writes.push(() => logOnce(session, line));
  for (const id of retracts) {
    writes.push(() => `Withdrawal of ${id} recorded.${redactionRemark(retract(session, id, text ?? title ?? ""))}`);
  }
  if (isInsight && retracts.length === 0) {
    writes.push(() => {
      // As it was before the write, so that the answer need not wait for the new entry to be read back and indexed.
      const catalog = catalogOf(session.project);
      const written = share(session, {
        title: title ?? "",
        body: text ?? "",
        paths: paths.length > 0 ? paths : undefined,
        replaces,
        for: input.for,
      });
      indexSoon(session.project);
      const verb = written.isRepeat ? "was already recorded" : "recorded";
      return `Insight ${written.entry.id} ${verb}.${redactionRemark(written)}${lookAlike(session, catalog, written.entry)}`;
    });
  }
  return writes;
}

/** A model that gets no answer, or an error about another argument, sends the same call again. */
function logOnce(session: Session, message: string): string {
  const last = session.state(LastMessage).sent;
  const isRetry = last?.message === message && Date.now() - last.at < RETRY_MS;
  const written = isRetry ? last.written : log(session, message);
  if (!isRetry) session.state(LastMessage).sent = { message, at: Date.now(), written };
  return `Message ${isRetry ? "was already recorded" : "recorded"}.${redactionRemark(written)}`;
}

function lookAlike(session: Session, catalog: Catalog, entry: InsightEntry): string {
  const keep = (doc: InsightDoc): boolean =>
    catalog.isCurrent(doc) && doc.entry.id !== entry.id && !entry.replaces.includes(doc.entry.id);
  const similar = catalog.ranker.similar(new InsightDoc(entry), { keep });
  if (!similar) return "";
  recordNamed(session, [similar.entry.id]);
  const advice = `If yours supersedes it, share yours again with replaces: "${similar.entry.id}".`;
  return `\nIt is close to this one. ${advice}\n${wrap([titleText(cardsFor(session.place)(similar))])}`;
}
