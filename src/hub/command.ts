import { brief } from "../delivery/briefing.ts";
import { type Delivery, joinLines, replyOf } from "../delivery/delivery.ts";
import { messageOf } from "../errors.ts";
import { counted } from "../format/words.ts";
import { leave, suffixRemark } from "../sessions/membership.ts";
import type { Session } from "../sessions/session.ts";
import type { Project } from "../store/project.ts";
import { Page } from "../text/budget.ts";
import { inline, quoted, wrap } from "../text/quote.ts";
import type { Reply } from "./events.ts";
import { sessionStatuses } from "./status.ts";

/** What the Khala command can do in the session that typed it. */
export interface CommandTarget {
  readonly project: Project;
  readonly session: Session | undefined;
  readonly defaultName: string;
  join(name: string, task: string): Session;
}

const USAGE = "Khala: give a name and, if you like, a task to join. Or give `status` or `leave`.";
const STATUS_BYTES = 3000;

/** `/khala NAME [TASK]`, `/khala status`, `/khala leave`, or bare. A failure is told, never thrown. */
export function runCommand(args: string, findTarget: () => CommandTarget): Reply {
  try {
    const target = findTarget();
    const { project, session } = target;
    const [, word = "", task = ""] = args.trim().match(/^(\S*)\s*(.*)$/s) ?? [];
    if (word === "status") return status(project, session);
    if (word === "leave") return onLeave(session);
    if (/^(?:help|-h|--help)$/.test(word)) return { context: `Tell the user: ${USAGE}`, notice: USAGE };
    if (session && task === "" && (word === "" || word === session.name))
      return replyOf(welcome(session, session.name));
    const name = word || target.defaultName;
    return replyOf(welcome(target.join(name, task), name));
  } catch (error) {
    const cause = inline(messageOf(error), 600);
    return { context: `The Khala command failed. Tell the user why: ${cause}`, notice: `Khala: ${cause}` };
  }
}

/** The first briefing, with word of the name that the session got. */
export function welcome(session: Session, wanted: string): Delivery {
  const remark = session.name === wanted.normalize() ? undefined : suffixRemark(wanted, session.name);
  const briefing = brief(session, "join", { remark });
  const count = briefing.insights.length + briefing.omitted;
  const joined = `Khala: joined as ${session.name}, ${counted(count, "insight")} so far.`;
  return { ...briefing, notice: joinLines(remark ? `${joined} ${remark}` : joined, briefing.notice) };
}

function onLeave(session: Session | undefined): Reply {
  if (session) leave(session);
  const words = session ? `${session.name} has left, and gets no more news.` : "this session has not joined.";
  return {
    context: `Khala: ${words} Tell the user in one line, and do not use Khala's tools.`,
    notice: `Khala: ${words}`,
  };
}

function status(project: Project, session: Session | undefined): Reply {
  const live = sessionStatuses(project).filter(({ presence }) => presence !== "gone");
  const page = new Page(STATUS_BYTES);
  page.fill(live, ({ name, presence, branch, unread, task }) => {
    const facts = [presence, branch && `branch ${inline(branch, 24)}`, unread && `${unread} unread`].filter(Boolean);
    return `${inline(name, 40)} (${facts.join("; ")}): ${quoted(task, 60)}`;
  });
  const own = session ? `this session is ${session.name}` : "this session has not joined";
  const heading = `Khala: ${own}. Live sessions: ${live.length}.`;
  const context = joinLines(`${heading} The user sees this list too, so sum it up in one line.`, wrap(page.lines));
  return { context, notice: joinLines(heading, ...page.lines) };
}
