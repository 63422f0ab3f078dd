import { Command, Option } from "@commander-js/extra-typings";

/** A command that takes `--json`, with examples under its help. Each example is what follows `khala`. */
export function command(name: string, description: string, examples: string[]): Command<[], { json?: true }> {
  const lines = examples.map((example) => `  ${example.includes("khala ") ? example : `khala ${example}`}`);
  return new Command(name)
    .description(description)
    .option("--json", "print JSON")
    .showHelpAfterError(`Run "khala ${name} --help" for usage. Put -- before text that starts with a dash.`)
    .addHelpText("after", `\nExamples:\n${lines.join("\n")}`);
}

export function asOption(): Option<"--as <name>"> {
  return new Option("--as <name>", "the session (default: the agent session that runs this, else your login name)");
}

/** The parser of an option that may be repeated. */
export function collect(value: string, values: string[] = []): string[] {
  return [...values, value];
}
