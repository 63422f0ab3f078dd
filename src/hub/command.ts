import { KhalaError, messageOf } from "../errors.ts";
import { inline } from "../text/quote.ts";
import { onLog, onRetract, onSearch, onShare, onStream } from "./commands/knowledge.ts";
import { onDigest, onStatus } from "./commands/reports.ts";
import { firstWord, onAuto, onBrief, onJoin, onLeave, onNews } from "./commands/session.ts";
import type { CommandTarget } from "./commands/target.ts";
import type { Reply } from "./events.ts";

const USAGE =
  "Khala: give a name and, if you like, a task to join. Or give `status`, `digest`, `search WORDS`, `insights`, `stream`, " +
  "`share TITLE: BODY`, `log MESSAGE`, `retract ID REASON`, `news`, `brief`, `auto on`, `auto off` or `leave`.";

const COMMANDS = new Map<string, (target: CommandTarget, args: string) => Reply>(
  Object.entries({
    join: onJoin,
    leave: onLeave,
    brief: onBrief,
    news: onNews,
    auto: onAuto,
    status: onStatus,
    digest: onDigest,
    search: onSearch,
    recall: onSearch,
    insights: onSearch,
    stream: onStream,
    share: onShare,
    log: onLog,
    retract: onRetract,
  }),
);

/** The CLI's other commands. Whoever types one does not mean it as a name. */
const TERMINAL_COMMANDS = new Set(
  `install uninstall doctor watch ui overlaps claim changes resolve merge recover review promote restore purge sync
  mcp hook`.split(/\s+/),
);

/** What follows `/khala`: a command, or a name and a task. A failure is told, never thrown. */
export function runCommand(args: string, findTarget: () => CommandTarget): Reply {
  try {
    const [typed, rest] = firstWord(args);
    const word = typed.toLowerCase();
    if (/^(?:help|-h|--help)$/.test(word)) return { context: `Tell the user: ${USAGE}`, notice: USAGE };
    if (TERMINAL_COMMANDS.has(word)) {
      const remedy = `Run \`khala ${word}\` there. To join under that name, give \`join ${word}\`.`;
      throw new KhalaError("bad-input", `"${word}" is a command for a terminal, so nothing was done. ${remedy}`);
    }
    const command = COMMANDS.get(word);
    return command ? command(findTarget(), rest) : onJoin(findTarget(), args);
  } catch (error) {
    const cause = inline(messageOf(error), 600);
    return { context: `The Khala command failed. Tell the user why: ${cause}`, notice: `Khala: ${cause}` };
  }
}
