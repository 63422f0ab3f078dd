import { KhalaError } from "../errors.ts";
import type { Session } from "../sessions/session.ts";

export type Input = Record<string, unknown>;

/** A tool for the model. Its description and schema are sent with every request, so each byte counts. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: {
    readonly type: "object";
    readonly properties: Record<string, Record<string, string | { type: string }>>;
    readonly required?: string[];
  };
  readonly isReadOnly?: boolean;
  /** `cwd` is where the caller's relative paths start. Throws a KhalaError that the model can act on. */
  run(session: Session, input: Input, cwd: string): string;
}

export const TEXT = { type: "string" };
export const TEXTS = { type: "array", items: TEXT };

/** Models send null or "" for an argument that they do not mean to give. */
export function textOf(input: Input, name: string): string | undefined {
  const value = input[name] ?? "";
  if (typeof value !== "string") throw wrongType(name, "a string", value);
  return value === "" ? undefined : value;
}

export function textsOf(input: Input, name: string): string[] {
  const values = [input[name] ?? []].flat();
  if (!values.every((value) => typeof value === "string")) throw wrongType(name, "a list of strings", input[name]);
  return values.filter(Boolean);
}

export function countOf(input: Input, name: string): number | undefined {
  const value = input[name] ?? "";
  if (value === "") return undefined;
  if (!(Number(value) >= 0)) throw wrongType(name, "a number of 0 or more", value);
  return Number(value);
}

/** A sentence to append to an answer, or nothing. */
export function redactionRemark({ redacted }: { readonly redacted: readonly string[] }): string {
  return redacted.length > 0 ? ` A secret was redacted first (${redacted.join(", ")}).` : "";
}

function wrongType(name: string, wanted: string, value: unknown): KhalaError {
  const given = Array.isArray(value) ? "another list" : `this ${typeof value}`;
  return new KhalaError("bad-input", `\`${name}\` must be ${wanted}, not ${given}. Call the tool again.`);
}
