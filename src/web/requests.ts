import type { Context } from "hono";
import * as z from "zod";
import { KhalaError } from "../errors.ts";
import { parseSince, SINCE_ADVICE } from "../text/duration.ts";

const count = (least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> =>
  z.coerce.number().int().min(least).max(most);

export const Paging = z.object({
  session: z.string().optional(),
  offset: count(0).default(0),
  limit: count(1).default(Infinity),
});
export const Reach = z.object({ all: z.stringbool().default(false) });
export const InsightQuery = z.object({ ...Paging.shape, ...Reach.shape, q: z.string().max(4000).default("") });
export const TimelineQuery = z.object({
  minutes: count(1, 10_000_000).optional(),
  columns: count(2, 1000).default(60),
  lanes: count(1).default(6),
});
export const DigestQuery = z.object({
  since: z.string().max(100).transform(parseSince).pipe(z.date(SINCE_ADVICE)).optional(),
});
export const Draft = z.strictObject({
  title: z.string(),
  body: z.string(),
  paths: z.array(z.string()).optional(),
  replaces: z.array(z.string()).optional(),
});
export const Retraction = z.strictObject({ reason: z.string() });
/** It takes no file name: the page can write only to the file that the project's agents read. */
export const PromotionRequest = z.strictObject({});

function checked<T>(shape: z.ZodType<T>, value: unknown): T {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".") || "the request"}: ${message}`);
  throw new KhalaError("bad-input", `Correct ${problems.join("; ").replace(/\.$/, "")}.`);
}

export function queryOf<T>(c: Context, shape: z.ZodType<T>): T {
  return checked(shape, c.req.query());
}

export async function bodyOf<T>(c: Context, shape: z.ZodType<T>): Promise<T> {
  const value = await c.req.json().catch((cause) => {
    throw new KhalaError("bad-input", "The request's body is not JSON. Send a JSON object.", { cause });
  });
  return checked(shape, value);
}
