import { stopEdit } from "../collisions/claims/guard.ts";
import { noteStep } from "../collisions/feature.ts";
import { keysOf, noticeOf, replyOf } from "../delivery/delivery.ts";
import { news } from "../delivery/news.ts";
import { ration, remindAfterTools, remindAtPrompt } from "../delivery/reminders.ts";
import { noteworthy, unread } from "../delivery/unread.ts";
import { quietly } from "../errors.ts";
import { endsOf } from "../insights/relevance/query.ts";
import { end } from "../sessions/membership.ts";
import type { Session } from "../sessions/session.ts";
import { projectPath } from "../store/paths.ts";
import { inline } from "../text/quote.ts";
import type { Reply, SessionEvent, ToolUse } from "./events.ts";
import { participants } from "./status.ts";

const KEPT_PROMPTS = 3;
const PROMPT_LENGTH = 4000;
const INSIGHTS_FILE = /\.khala[/\\]insights\.md/;

/** What one event means for a session that has joined. `cwd` is where its paths start from. */
export function step(session: Session, cwd: string, event: Exclude<SessionEvent, { kind: "command" }>): Reply {
  switch (event.kind) {
    case "prompt":
      return onPrompt(session, event.text);
    case "before-edit":
      return { deny: stopEdit(session, filesOf(session, cwd, event.paths)) };
    case "after-tools":
      return afterTools(session, cwd, event);
    case "subagent-start":
      return replyOf(news(session));
    case "delegation":
      return countDelegation(session, event.open);
    case "compacted":
    case "cleared":
      session.reader.journal.add({
        forget: event.kind === "cleared" ? "all" : "context",
        memo: { isBriefingDue: true },
      });
      return event.silent ? {} : replyOf(news(session));
    case "glance":
      return glance(session);
    case "turn-end":
      if (!session.parent) session.update({ state: "waiting" });
      session.dropSubagents();
      return {};
    case "end":
      if (session.parent) return {};
      if (event.cleared) session.update({ state: "clearing" });
      else end(session);
      return {};
  }
}

/** The subagent that events stand for, on a host that does not tell it from its parent. */
export function openDelegation({ journal }: Session): string | undefined {
  return Number(journal.memo.openDelegations) > 0 ? `delegation ${journal.memo.delegations}` : undefined;
}

function onPrompt(session: Session, text: string): Reply {
  const prompt = endsOf(text, PROMPT_LENGTH);
  if (session.parent) return replyOf(news(session, { prompt }));
  if (session.prompts.push(prompt) > KEPT_PROMPTS) session.prompts.splice(1, 1);
  if (session.profile.state !== "working") session.update({ state: "working" });
  // A cancelled delegation never closes.
  if (openDelegation(session)) session.journal.add({ memo: { openDelegations: 0 } });
  quietly(() => noteStep(session, { edited: [], commands: [] }));
  return replyOf(news(session, { prompt, reminder: ration(session, remindAtPrompt(session)) }));
}

function afterTools(session: Session, cwd: string, use: ToolUse & { silent?: boolean }): Reply {
  const { journal } = session;
  const [read, edited] = [filesOf(session, cwd, use.read), filesOf(session, cwd, use.edited)];
  const reminder = quietly(() => remindAfterTools(session, edited, use.commands));
  quietly(() => noteStep(session, { edited, commands: use.commands.map(({ line }) => line) }));
  const first = {
    read: read.filter((path) => !journal.read.has(path)),
    edited: edited.filter((path) => !journal.edited.has(path)),
  };
  if (first.read.length + first.edited.length > 0) journal.add(first);
  const isReadingAll = [...use.read, ...use.commands.map(({ line }) => line)].some((text) => INSIGHTS_FILE.test(text));
  if (isReadingAll && !session.reader.journal.hasReadAll) session.reader.journal.add({ hasReadAll: true });
  if (use.silent) return {};
  return replyOf(news(session, { files: [...new Set([...edited, ...read])], reminder: ration(session, reminder) }));
}

function filesOf(session: Session, cwd: string, paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => projectPath(session.place, cwd, path) ?? []);
  return files.filter((file) => !/^\.(?:khala|git)\//.test(file));
}

function countDelegation({ journal }: Session, open: boolean): Reply {
  for (;;) {
    const before = Number(journal.refresh().memo.openDelegations ?? 0);
    const delegations = Number(journal.memo.delegations ?? 0) + Number(open && before === 0);
    if (journal.commit({ memo: { openDelegations: Math.max(0, before + (open ? 1 : -1)), delegations } })) return {};
  }
}

/** Tells the user of unread insights without giving them to the model, which still gets them at its next step. */
function glance(session: Session): Reply {
  const { journal } = session;
  const live = participants(session.project).filter(({ presence }) => presence !== "gone");
  const names = live.flatMap(({ name, profile }) => (profile?.key === session.key ? [] : inline(name, 80)));
  const others = names.length > 5 ? `${names.slice(0, 4).join(", ")} and ${names.length - 4} more` : names.join(", ");
  const status = others ? `${session.name}, with ${others}` : `${session.name}, alone`;
  const docs = journal.position ? noteworthy(unread(session)) : [];
  const notice = noticeOf(session, docs);
  return { status, notice: notice && journal.commit({ told: keysOf(docs) }) ? notice : undefined };
}
