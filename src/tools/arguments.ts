import * as z from "zod/mini";
import { KhalaError } from "../errors.ts";

export type Input = Record<string, unknown>;

/** A tool's argument. What the model is told is shorter and stricter than what is accepted from it. */
interface Argument<Value = unknown> {
  readonly announced: { readonly type: string; readonly items?: { readonly type: string } };
  readonly accepted: z.ZodMiniType<Value>;
  /** Completes "must be …". */
  readonly wanted: string;
}

export type Arguments = Record<string, Argument>;
export type Values<Given extends Arguments> = { [Name in keyof Given]: z.output<Given[Name]["accepted"]> };

export const TEXT: Argument<string | undefined> = {
  announced: { type: "string" },
  accepted: z.optional(z.string()),
  wanted: "a string",
};

export const TEXTS: Argument<string[]> = {
  announced: { type: "array", items: TEXT.announced },
  accepted: z.pipe(
    z.optional(z.union([z.string(), z.array(z.string())])),
    z.transform((texts = []) => [texts].flat().filter(Boolean)),
  ),
  wanted: "a list of strings",
};

/** Announced as one string, which is what nearly every call needs. */
export const TEXT_OR_TEXTS: Argument<string[]> = { ...TEXTS, announced: TEXT.announced };

export const COUNT: Argument<number | undefined> = {
  announced: { type: "number" },
  accepted: z.optional(z.coerce.number().check(z.nonnegative())),
  wanted: "a number of 0 or more",
};

export const FLAG: Argument<boolean> = {
  announced: { type: "boolean" },
  accepted: z._default(z.union([z.boolean(), z.stringbool()]), false),
  wanted: "true or false",
};

export function inputSchemaOf(args: Arguments): { type: "object"; properties: Record<string, Argument["announced"]> } {
  const properties = Object.entries(args).map(([name, { announced }]) => [name, announced]);
  return { type: "object", properties: Object.fromEntries(properties) };
}

/** Unknown names are ignored. Throws a KhalaError that the model can act on. */
export function parseArguments<Given extends Arguments>(args: Given, input: Input): Values<Given> {
  const values = Object.entries(args).map(([name, { accepted, wanted }]) => {
    // Models send null or "" for an argument that they do not mean to give.
    const value = input[name] === null || input[name] === "" ? undefined : input[name];
    const parsed = accepted.safeParse(value);
    if (parsed.success) return [name, parsed.data];
    const given = Array.isArray(value) ? "this list" : `this ${typeof value}`;
    throw new KhalaError("bad-input", `\`${name}\` must be ${wanted}, not ${given}. Call the tool again.`);
  });
  return Object.fromEntries(values);
}
