import type { Channel } from "../sessions/session.ts";

/** How an agent is told to take each step. Each completes a sentence, such as "Then …". */
export interface ResolvePhrases {
  readonly resolve: string;
  readonly done: string;
  readonly abort: string;
  changes(session: string): string;
}

export function resolvePhrases(channel: Channel, name: string): ResolvePhrases {
  if (channel === "tools") {
    return {
      resolve: "call Khala's `resolve` tool",
      done: "call `resolve` with `done: true`",
      abort: "call `resolve` with `abort: true`",
      changes: () => "Khala's `changes` tool",
    };
  }
  return {
    resolve: `run \`khala resolve --as ${name}\``,
    done: `run \`khala resolve --done --as ${name}\``,
    abort: `run \`khala resolve --abort --as ${name}\``,
    // A branch's name may hold what a shell would run.
    changes: (session) =>
      `\`khala changes ${/^[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u.test(session) ? `${session} ` : ""}--as ${name}\``,
  };
}
