import { KhalaError } from "../../errors.ts";
import { bareId } from "../../format/identity.ts";
import { LIMITS } from "../../format/limits.ts";
import { findInsight } from "../../insights/lookup.ts";
import { checkCanRetract } from "../../insights/retract.ts";
import { Khala } from "../../library/khala.ts";
import type { Recorded } from "../../library/writer.ts";
import type { Project } from "../../store/project.ts";
import { asOption, collect, command } from "../command.ts";
import { writerFor } from "../identity.ts";
import { color, isTerminal, output, warnOfRedacted } from "../output.ts";

function confirm(options: { json?: true }, recorded: Recorded<{ id: string }>, what: string): void {
  warnOfRedacted(recorded.redacted);
  output(options, recorded, () => confirmation(recorded, what));
}

function confirmation({ id, isRepeat }: Recorded<{ id: string }>, what: string): string {
  if (!isRepeat) return `${color.green("Recorded")} ${what} ${id}.`;
  const advice = what === "insight" ? ` To send it again, share it with --replaces ${id}.` : "";
  return `${color.yellow("Already recorded")} as ${what} ${id}, so nothing was sent.${advice}`;
}

/** A mistyped id must be refused, and not become the reason. */
function isMeantAsId(project: Project, word: string): boolean {
  return /^(?=.*\d)(?=.*[a-z])[a-z\d]{7,9}$/.test(word) || findInsight(project, word) !== undefined;
}

async function textOrInput(given: string | undefined, what: string): Promise<string> {
  if (given !== undefined && given !== "-") return given;
  if (given === undefined && isTerminal(0)) {
    throw new KhalaError("bad-input", `The ${what} is missing. Give it as an argument, or pipe it in.`);
  }
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > LIMITS.recordBytes) {
      throw new KhalaError(
        "too-long",
        `The ${what} is over ${LIMITS.recordBytes} bytes, far past its limit. Shorten it.`,
      );
    }
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new KhalaError("bad-input", `The ${what} on standard input is not UTF-8. Convert it first.`, { cause });
  }
}

export const writeCommands = [
  command("log", "append a line to the stream", ['log "Migration 0042 applied" --as db'])
    .argument("[message]", `at most ${LIMITS.message} characters; read from standard input if left out`)
    .addOption(asOption())
    .action(async (message, options) => {
      const writer = writerFor(new Khala(), options.as);
      confirm(options, writer.log(await textOrInput(message, "message")), "message");
    }),

  command("share", "share an insight with every session", [
    'share "Amounts are integer cents" "Divide by 100 only for display." --path src/invoice.ts',
    'echo "Use the snapshot instead." | khala share "The seed script is slow" --as db',
    'share "Amounts are BigInt cents" "Totals overflowed." --replaces k3f9x2ab',
    'share "Staging is down" "Use the local database." --for 2h',
  ])
    .argument("<title>", `at most ${LIMITS.title} characters`)
    .argument("[body]", `1 to 3 sentences, at most ${LIMITS.body} characters; read from standard input if left out`)
    .option("--path <path>", "a file or folder that it is about; may be repeated", collect)
    .option("--replaces <id>", "an insight that it supersedes; may be repeated", collect)
    .option("--for <duration>", "let it lapse after this long, such as 30m, 2h or 3d")
    .addOption(asOption())
    .action(async (title, body, options) => {
      const writer = writerFor(new Khala(), options.as);
      const draft = {
        title,
        body: await textOrInput(body, "body"),
        paths: options.path,
        replaces: options.replaces?.map(bareId),
        for: options.for,
      };
      confirm(options, writer.share(draft), "insight");
    }),

  command("retract", "withdraw insights, and tell the sessions that got them", [
    'retract k3f9x2ab "It was a stale cache."',
    'retract k3f9x2ab p7c2m9qa "Both were about the old schema."',
  ])
    .usage("[options] <id...> [reason]")
    .argument("<id...>", "one or more ids, then the reason, which is read from standard input if left out")
    .addOption(asOption())
    .action(async (words, options) => {
      const khala = new Khala();
      const writer = writerFor(khala, options.as);
      const last = words.at(-1) ?? "";
      const hasReason = words.length > 1 && !isMeantAsId(khala.project, bareId(last));
      const ids = [...new Set((hasReason ? words.slice(0, -1) : words).map(bareId))];
      for (const id of ids) checkCanRetract(khala.project, writer.speaker.author, id);
      const reason = await textOrInput(hasReason ? last : undefined, "reason");
      if (reason.trim() === "") {
        throw new KhalaError("bad-input", `The reason is missing. Give it last: khala retract ${ids.join(" ")} "Why".`);
      }
      const retractions = writer.retractAll(ids.map((id) => ({ id, reason })));
      warnOfRedacted([...new Set(retractions.flatMap(({ redacted }) => redacted))]);
      output(options, ids.length === 1 ? retractions[0] : { retractions }, () =>
        retractions.map((each) => confirmation(each, "retraction")).join("\n"),
      );
    }),
];
