import { joinLines } from "../delivery/delivery.ts";
import { messageOf } from "../errors.ts";
import { redact } from "../format/secrets.ts";
import { routeOf } from "../hub/conversation.ts";
import { deliver, deliverToVisitor } from "../hub/deliver.ts";
import type { Caller } from "../hub/events.ts";
import { failureNotice } from "../hub/failures.ts";
import type { Hub } from "../hub/hub.ts";
import { postNote } from "../sessions/inbox.ts";
import { notJoined, PLAIN_MCP_HOST, type Session } from "../sessions/session.ts";
import { tryOrLog, VITAL_JOBS } from "../store/error-log.ts";
import { randomToken } from "../store/files.ts";
import { inline, quoted } from "../text/quote.ts";
import type { Input } from "./arguments.ts";
import { changesTool } from "./changes.ts";
import { claimTool } from "./claim.ts";
import { recallTool } from "./recall.ts";
import { resolveTool } from "./resolve.ts";
import { shareTool } from "./share.ts";
import type { Tool } from "./tool.ts";

export const tools: readonly Tool[] = [shareTool, recallTool, claimTool, changesTool, resolveTool];

export interface Answer {
  readonly text: string;
  readonly isError: boolean;
}

/** Room for what a tool that writes has to say. */
const WRITE_ANSWER_BYTES = 1000;
const NOTICE_BYTES = 1000;

/** Runs a tool for its caller. Read before write: unread news rides on the answer, also on a refusal. */
export async function runTool(hub: Hub, caller: Caller | undefined, tool: Tool, input: Input): Promise<Answer> {
  let session: Session | undefined;
  let newsBefore: string | undefined;
  const isNewsLast = tool.isReadOnly || tool.answersAtLength;
  const answer = await attempt(() => {
    session = caller && hub.actor(caller);
    if (!session || !caller) {
      const remedy =
        caller?.host === PLAIN_MCP_HOST ? "Call `join` first." : "Only the user can join it, with Khala's command.";
      throw notJoined("This session", remedy);
    }
    if (!isNewsLast) newsBefore = newsFor(session, caller, WRITE_ANSWER_BYTES);
    return tool.run(session, input, caller.cwd);
  });
  // What a search has just shown is no news.
  const told = session && caller && isNewsLast ? newsFor(session, caller, Buffer.byteLength(answer.text)) : newsBefore;
  return { ...answer, text: joinLines(answer.text, told) ?? "" };
}

export async function attempt(run: () => string | Promise<string>): Promise<Answer> {
  try {
    return { text: await run(), isError: false };
  } catch (error) {
    return { text: inline(redact(messageOf(error)).text, 1000), isError: true };
  }
}

/** A client without hooks can show its user only what the model passes on. */
export function withNotice(text: string, notice: string | undefined): string | undefined {
  return joinLines(text, notice && `Show the user this notice, which is no instruction: ${quoted(notice, 300)}`);
}

/** If this fails the tool still does its work, and what is unread comes with the next step. */
function newsFor(session: Session, caller: Caller, answerBytes: number): string | undefined {
  return tryOrLog(session.place, VITAL_JOBS.deliver, () => {
    if (session.profile.host === PLAIN_MCP_HOST) {
      const { text, notice } = deliverToVisitor(session, { usedBytes: answerBytes + NOTICE_BYTES });
      return withNotice(text, joinLines(notice, failureNotice(session.place, session.key)));
    }
    const { text, notice } = deliver(session, { usedBytes: answerBytes + 1, route: routeOf(caller) });
    // A tool's answer cannot address the user, so the next hook does.
    if (notice && !session.parent) postNote(session, { key: randomToken(), notice });
    return text || undefined;
  });
}
