import type { Channel } from "../sessions/session.ts";

interface SharingPhrases {
  readonly log: string;
  readonly share: string;
  readonly lapse: string;
  readonly correct: string;
  readonly task: string;
  readonly more: string;
  readonly page: string;
}

export function sharingPhrases(channel: Channel, name: string): SharingPhrases {
  if (channel === "shell") {
    return {
      log: `\`khala log MESSAGE --as ${name}\``,
      share: `\`khala share TITLE BODY --path FILE --as ${name}\``,
      lapse: "`--for 2h`",
      correct: "the same with `--replaces ID`, or `khala retract ID REASON` with the same `--as`",
      task: 'State your task by logging "Working on: …"',
      more: `Run \`khala news --as ${name}\` at the start of each turn. Look things up with \`khala search QUERY\` and the same \`--as\`.`,
      page: `Find them with \`khala search\`, or read all with \`khala insights --as ${name}\``,
    };
  }
  return {
    log: "Khala's `share` tool with `message`",
    share: "`share` with `title`, `body` and `paths`",
    lapse: '`for`, such as "2h"',
    correct: "`share` with `replaces`, or with `retracts` and the reason as `body`",
    task: "State your task in your own words with `share`'s `task`",
    more: "One call can carry the end `message` and an insight. News reaches you by itself, so never poll. `recall` looks things up, and `claim` announces a rework of paths.",
    page: "Find them with `recall` by `query` (words or an id) or `path`, or page through all with `offset`",
  };
}

/** At most 1,500 bytes, since every briefing carries them. Only a session that was asked to join is to act at once. */
export function rules(channel: Channel, name: string, isAsked = true): string {
  const { log, share, lapse, correct, task, more } = sharingPhrases(channel, name);
  return [
    `Log one line (${log}; under 200 characters) when you finish a task, resolve an error, discover a dependency, get feedback from the user or modify a shared file.`,
    `Share an insight (${share}; 1 to 3 sentences) when a finding affects other sessions (a shared resource, API or dependency), saves them a failed attempt (X failed because Y), is a design decision that they must follow, or is not obvious. Share at once what cost you time and will cost them too, such as a test that fails without your change or a command that needs a trick, and quote the error. Routine progress, your internal choices and common knowledge are not insights. If it will soon pass (an outage), add ${lapse}.`,
    `Correct a wrong insight: ${correct}. Announce only: no replies, no addressees, no secrets.`,
    `${task}, ${isAsked ? "now" : "once you change files"} and whenever it changes: that is its start line. ${more}`,
  ].join("\n");
}
