import { KhalaError } from "../../errors.ts";
import { LIMITS } from "../../format/limits.ts";
import { Khala } from "../../library/khala.ts";
import type { Recorded } from "../../library/writer.ts";
import { asOption, collect, command } from "../command.ts";
import { writerFor } from "../identity.ts";
import { color, isTerminal, output, warnOfRedacted } from "../output.ts";

function confirm(options: { json?: true }, recorded: Recorded<{ id: string }>, what: string): void {
  warnOfRedacted(recorded.redacted);
  output(options, recorded, () => `${color.green("Recorded")} ${what} ${recorded.id}.`);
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
  ])
    .argument("<title>", `at most ${LIMITS.title} characters`)
    .argument("[body]", `1 to 3 sentences, at most ${LIMITS.body} characters; read from standard input if left out`)
    .option("--path <path>", "a file or folder that it is about; may be repeated", collect)
    .option("--replaces <id>", "an insight that it supersedes; may be repeated", collect)
    .addOption(asOption())
    .action(async (title, body, options) => {
      const writer = writerFor(new Khala(), options.as);
      const draft = { title, body: await textOrInput(body, "body"), paths: options.path, replaces: options.replaces };
      confirm(options, writer.share(draft), "insight");
    }),

  command("retract", "withdraw an insight, and tell the sessions that got it", [
    'retract k3f9x2ab "It was a stale cache."',
  ])
    .argument("<id>")
    .argument("[reason]", "read from standard input if left out")
    .addOption(asOption())
    .action(async (id, reason, options) => {
      const writer = writerFor(new Khala(), options.as);
      confirm(options, writer.retract(id, await textOrInput(reason, "reason")), "retraction");
    }),
];
