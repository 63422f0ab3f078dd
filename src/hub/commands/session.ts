import { brief } from "../../delivery/briefing.ts";
import { KhalaError } from "../../errors.ts";
import { autoJoinText, isAutoJoinOn, setAutoJoin } from "../../sessions/auto-join.ts";
import { prepareStore } from "../../store/append.ts";
import { quoted } from "../../text/quote.ts";
import { deliver } from "../deliver.ts";
import { type Reply, replyOf } from "../events.ts";
import { leaveSession, welcome } from "../joining.ts";
import { type CommandTarget, done, joinedSession } from "./target.ts";

export function firstWord(text: string): [word: string, rest: string] {
  const [, word = "", rest = ""] = text.trim().match(/^(\S*)\s*(.*)$/s) ?? [];
  return [word, rest];
}

/** `[NAME [TASK]]`. A session that gives nothing new gets a fresh briefing. */
export function onJoin(target: CommandTarget, args: string): Reply {
  const { session, route } = target;
  const [word, task] = firstWord(args);
  if (session && task === "" && (word === "" || word === session.name)) {
    if (word && session.profile.isNameProvisional) session.update({ isNameProvisional: undefined });
    return replyOf(welcome(session, session.name, route));
  }
  const name = word || target.defaultName();
  return replyOf(welcome(target.join(name, task), name, route));
}

export function onLeave({ session }: CommandTarget): Reply {
  if (session) leaveSession(session);
  return done(session ? `${session.name} has left, and gets no more news.` : "this session has not joined.");
}

export function onBrief(target: CommandTarget): Reply {
  return replyOf(brief(joinedSession(target), "refresh", { route: target.route }));
}

export function onNews(target: CommandTarget): Reply {
  const reply = replyOf(deliver(joinedSession(target), { route: target.route }));
  return reply.context ? reply : { ...done("nothing new."), ...(reply.notice && { notice: reply.notice }) };
}

export function onAuto({ project, place }: CommandTarget, args: string): Reply {
  const setting = args.toLowerCase();
  if (!["", "on", "off"].includes(setting)) {
    throw new KhalaError("bad-input", `${quoted(args, 40)} is no setting. Give \`auto on\` or \`auto off\`.`);
  }
  if (setting === "on") prepareStore(project);
  if (setting) setAutoJoin(place, setting === "on");
  return done(autoJoinText(isAutoJoinOn(place)));
}
