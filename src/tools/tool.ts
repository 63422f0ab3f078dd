import type { Session } from "../sessions/session.ts";
import { type Arguments, type Input, inputSchemaOf, parseArguments, type Values } from "./arguments.ts";

interface Behaviour<Given> {
  readonly name: string;
  /** Sent to the model with every request, as the arguments' names are, so each byte counts. */
  readonly description: string;
  readonly isReadOnly?: boolean;
  /** It writes, yet its answer may be long, so news gets the room that is left. */
  readonly answersAtLength?: boolean;
  /** `cwd` is where the caller's relative paths start. Throws a KhalaError that the model can act on. */
  run(session: Session, input: Given, cwd: string): string | Promise<string>;
}

/** A tool for the model. It takes its input as the model sent it. */
export interface Tool extends Behaviour<Input> {
  readonly inputSchema: ReturnType<typeof inputSchemaOf>;
}

/** Makes a tool whose `run` gets its arguments checked and typed. */
export function defineTool<Given extends Arguments>(args: Given, behaviour: Behaviour<Values<Given>>): Tool {
  return {
    ...behaviour,
    inputSchema: inputSchemaOf(args),
    run: (session, input, cwd) => behaviour.run(session, parseArguments(args, input), cwd),
  };
}

/** A sentence to append to an answer, or nothing. */
export function redactionRemark({ redacted }: { readonly redacted: readonly string[] }): string {
  return redacted.length > 0 ? ` A secret was redacted first (${redacted.join(", ")}).` : "";
}
