import { resolve } from "node:path";
import { joinLines } from "../delivery/delivery.ts";
import { announceUnread } from "../delivery/news.ts";
import { noteOutsideWork } from "../delivery/outside.ts";
import { forgetContext, recordReadAll } from "../delivery/reader.ts";
import type { Route } from "../delivery/reading-state.ts";
import { remindAfterTools, remindAtPrompt } from "../delivery/reminders.ts";
import { commitOf } from "../git/head.ts";
import { endsOf } from "../insights/relevance/query.ts";
import { forgetReads, recordEdits, recordReads, recordStep } from "../sessions/activity.ts";
import type { Step } from "../sessions/feature.ts";
import { end } from "../sessions/membership.ts";
import type { Session } from "../sessions/session.ts";
import { tryOrLog } from "../store/error-log.ts";
import { closeDelegations, countDelegation } from "./delegation.ts";
import { deliver } from "./deliver.ts";
import type { Reply, SessionEvent, ToolUse } from "./events.ts";
import { replyOf } from "./events.ts";
import { failureNotice } from "./failures.ts";
import { askFeatures } from "./features.ts";
import { footerOf } from "./footer.ts";
import { editedFiles, filesOf } from "./step-files.ts";

/** What the hub knows of one event besides its content. */
export interface EventContext {
  /** Where the event's paths start from. */
  readonly cwd: string;
  readonly route: Route;
  readonly startCheck: Step["startCheck"];
}

const KEPT_PROMPTS = 3;
const PROMPT_LENGTH = 4000;
const INSIGHTS_FILE = /\.khala[/\\]insights\.md/;
const REMIND = "remind a session to share";
const NO_TOOLS: ToolUse = { read: [], edited: [], commands: [] };

/** What one event means for a session that has joined. */
export function respond(
  session: Session,
  event: Exclude<SessionEvent, { kind: "command" | "start" }>,
  context: EventContext,
): Reply {
  const { cwd, route } = context;
  switch (event.kind) {
    case "prompt":
      return onPrompt(session, event.text, context);
    case "before-edit": {
      const { own, elsewhere } = editedFiles(session, cwd, event.paths);
      const paths = [...own, ...elsewhere.flatMap((each) => each.paths)];
      return { deny: joinLines(...askFeatures(session.project, (feature) => feature.beforeEdit?.(session, paths))) };
    }
    case "before-command": {
      const command = { ...event, cwd: resolve(cwd, event.folder) };
      const reasons = askFeatures(session.project, (feature) => feature.beforeCommand?.(session, command));
      return { deny: joinLines(...reasons) };
    }
    case "after-tools":
      return afterTools(session, event, context);
    case "subagent-start":
      return replyOf(deliver(session, { route }));
    case "delegation":
      countDelegation(session, event.open);
      return {};
    case "compacted":
    case "cleared":
      forgetContext(session, event.kind);
      if (event.kind === "cleared") forgetReads(session);
      return event.silent ? {} : replyOf(deliver(session, { route }));
    case "rewound":
      return {};
    case "glance":
      return { status: footerOf(session), notice: announceUnread(session) };
    case "turn-end":
      session.unloadSubagents();
      if (session.parent) return {};
      session.update({ state: "waiting" });
      return { notice: joinLines(...askFeatures(session.project, (feature) => feature.onTurnEnd?.(session))) };
    case "end":
      if (session.parent) return {};
      if (event.cleared) session.update({ state: "clearing" });
      else end(session);
      return {};
  }
}

function onPrompt(session: Session, text: string, context: EventContext): Reply {
  const { route } = context;
  const prompt = endsOf(text, PROMPT_LENGTH);
  if (session.parent) return replyOf(deliver(session, { prompt, route }));
  // The first prompt usually states the task, so it stays.
  if (session.prompts.push(prompt) > KEPT_PROMPTS) session.prompts.splice(1, 1);
  if (session.profile.state !== "working") session.update({ state: "working" });
  closeDelegations(session);
  takeStep(session, NO_TOOLS, context);
  tryOrLog(session.place, REMIND, () => remindAtPrompt(session));
  const { text: news, notice } = deliver(session, { prompt, reminds: true, route });
  return { context: news || undefined, notice: joinLines(notice, failureNotice(session.place, session.key)) };
}

function afterTools(session: Session, use: ToolUse & { silent?: boolean }, context: EventContext): Reply {
  // Some turns begin without a prompt: a teammate's, or one that goes on in the background.
  const hasWorked = use.read.length + use.edited.length + use.commands.length > 0;
  if (hasWorked && !session.parent && session.profile.state === "waiting") session.update({ state: "working" });
  const step = takeStep(session, use, context);
  const texts = [...use.read, ...use.commands.map(({ line }) => line)];
  if (texts.some((text) => INSIGHTS_FILE.test(text))) recordReadAll(session);
  tryOrLog(session.place, REMIND, () => remindAfterTools(session, step));
  tryOrLog(session.place, "tell where a session works", () =>
    noteOutsideWork(session, context.cwd, use.read, use.edited),
  );
  if (use.silent) return {};
  const files = [...new Set([...step.edited, ...step.read])];
  return replyOf(deliver(session, { files, commands: step.commands, reminds: true, route: context.route }));
}

/** Records what the tools did, and shows it to each feature. */
function takeStep(session: Session, use: ToolUse, { cwd, startCheck }: EventContext): Step {
  const { place } = session;
  const [read, to] = [filesOf(place, cwd, use.read), Date.now()];
  const { own: edited, elsewhere: editedElsewhere } = editedFiles(session, cwd, use.edited);
  const from = tryOrLog(place, "record a session's step", () => {
    recordReads(session, read);
    if (edited.length > 0) recordEdits(session, edited, { at: to, checkout: place.checkout, head: commitOf(place) });
    return recordStep(session, to);
  });
  const step: Step = { read, edited, editedElsewhere, commands: use.commands, cwd, from: from ?? to, to, startCheck };
  askFeatures(session.project, (feature) => feature.onStep?.(session, step));
  return step;
}
