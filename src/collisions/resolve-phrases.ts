import type { Channel } from "../sessions/session.ts";

/** How an agent is told to take each step. Each completes a sentence, such as "Then …". */
export interface ResolvePhrases {
  readonly resolve: string;
  readonly done: string;
  readonly abort: string;
  changes(session: string): string;
}

/** A `person` acts in the checkout in which the command runs, and needs no name for that. */
export function resolvePhrases(channel: Channel | "person", name: string): ResolvePhrases {
  if (channel === "tools") {
    return {
      resolve: "call Khala's `resolve` tool",
      done: "call `resolve` with `done: true`",
      abort: "call `resolve` with `abort: true`",
      changes: () => "Khala's `changes` tool",
    };
  }
  const as = channel === "person" ? "" : ` --as ${name}`;
  return {
    resolve: `run \`khala resolve${as}\``,
    done: `run \`khala resolve --done${as}\``,
    abort: `run \`khala resolve --abort${as}\``,
    // A branch's name may hold what a shell would run.
    changes: (session) =>
      `\`khala changes${/^[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u.test(session) ? ` ${session}` : ""}${as}\``,
  };
}
