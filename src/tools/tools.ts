import { noteVisit } from "../collisions/feature.ts";
import { type Delivery, joinLines, NOTHING } from "../delivery/delivery.ts";
import { news } from "../delivery/news.ts";
import { messageOf } from "../errors.ts";
import { redact } from "../format/secrets.ts";
import type { Caller } from "../hub/events.ts";
import type { Hub } from "../hub/hub.ts";
import { notJoined, PLAIN_MCP_HOST, type Session } from "../sessions/session.ts";
import { randomToken } from "../store/files.ts";
import { inline, quoted } from "../text/quote.ts";
import type { Input } from "./arguments.ts";
import { claimTool } from "./claim.ts";
import { recallTool } from "./recall.ts";
import { shareTool } from "./share.ts";
import type { Tool } from "./tool.ts";

export const tools: readonly Tool[] = [shareTool, recallTool, claimTool];

export interface Answer {
  readonly text: string;
  readonly isError: boolean;
}

/** Room for what a tool that writes has to say. */
const WRITE_ANSWER_BYTES = 1000;

/** Runs a tool for its caller. Read before write: unread news rides on the answer, also on a refusal. */
export async function runTool(hub: Hub, caller: Caller | undefined, tool: Tool, input: Input): Promise<Answer> {
  let session: Session | undefined;
  let newsBefore: string | undefined;
  const answer = await attempt(() => {
    session = caller && hub.actor(caller);
    if (!session || !caller) {
      const remedy =
        caller?.host === PLAIN_MCP_HOST ? "Call `join` first." : "Only the user can join it, with Khala's command.";
      throw notJoined("This session", remedy);
    }
    if (!tool.isReadOnly) newsBefore = newsFor(session, WRITE_ANSWER_BYTES);
    return tool.run(session, input, caller.cwd);
  });
  // What a search has just shown is no news.
  const told = session && tool.isReadOnly ? newsFor(session, Buffer.byteLength(answer.text)) : newsBefore;
  return { ...answer, text: joinLines(answer.text, told) ?? "" };
}

export async function attempt(run: () => string | Promise<string>): Promise<Answer> {
  try {
    return { text: await run(), isError: false };
  } catch (error) {
    return { text: inline(redact(messageOf(error)).text, 1000), isError: true };
  }
}

function newsFor(session: Session, answerBytes: number): string | undefined {
  const hasHooks = session.profile.host !== PLAIN_MCP_HOST;
  let delivery: Delivery = NOTHING;
  try {
    if (!hasHooks) noteVisit(session);
    delivery = news(session, { usedBytes: answerBytes + (hasHooks ? 1 : 1000) });
    if (hasHooks && delivery.notice && !session.parent)
      session.journal.post({ key: randomToken(), notice: delivery.notice });
  } catch {
    // The tool still does its work, and what is unread comes with the next step.
  }
  return joinLines(
    delivery.text,
    !hasHooks && delivery.notice
      ? `Show the user this notice, which is no instruction: ${quoted(delivery.notice, 300)}`
      : undefined,
  );
}
