import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { streamSSE } from "hono/streaming";
import * as z from "zod";
import { type ErrorCode, KhalaError, messageOf } from "../errors.ts";
import { LIMITS } from "../format/limits.ts";
import { redact } from "../format/secrets.ts";
import { projectOverview } from "../hub/overview.ts";
import type { Khala } from "../library/khala.ts";
import { importHandWritten } from "../recovery/import.ts";
import { participants } from "../sessions/participants.ts";
import type { Overview } from "./api.ts";
import { ConflictWatch } from "./conflict-watch.ts";
import { fileGrid } from "./files.ts";
import { History } from "./history.ts";
import { insightPage } from "./insights.ts";
import { Pulse } from "./pulse.ts";
import { timeline } from "./timeline.ts";

const count = (least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> =>
  z.coerce.number().int().min(least).max(most);

const Paging = z.object({
  session: z.string().optional(),
  offset: count(0).default(0),
  limit: count(1).default(Infinity),
});
const InsightQuery = Paging.extend({ q: z.string().max(4000).default(""), all: z.stringbool().default(false) });
const TimelineQuery = z.object({
  minutes: count(1, 10_000_000).optional(),
  columns: count(2, 1000).default(60),
  lanes: count(1).default(6),
});
const Draft = z.strictObject({
  title: z.string(),
  body: z.string(),
  paths: z.array(z.string()).optional(),
  replaces: z.array(z.string()).optional(),
});
const Retraction = z.strictObject({ reason: z.string() });

const STATUS: Partial<Record<ErrorCode, 400 | 404>> = { "bad-input": 400, "too-long": 400, "not-found": 404 };

function checked<T>(shape: z.ZodType<T>, value: unknown): T {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".") || "the request"}: ${message}`);
  throw new KhalaError("bad-input", `Correct ${problems.join("; ")}.`);
}

async function bodyOf<T>(c: Context, shape: z.ZodType<T>): Promise<T> {
  const value = await c.req.json().catch((cause) => {
    throw new KhalaError("bad-input", "The request's body is not JSON. Send a JSON object.", { cause });
  });
  return checked(shape, value);
}

export function apiRoutes(khala: Khala, writer: string): Hono {
  const { project } = khala;
  const history = new History(project.stream);
  const conflicts = new ConflictWatch(project);
  const pulse = new Pulse(project);
  const tooLarge = {
    error: `The request is over ${LIMITS.recordBytes} bytes, far past an insight's limit. Shorten it.`,
  };

  const overview = (): Overview => {
    const { project: name, sessions } = projectOverview(project);
    return {
      project: name,
      writer,
      limits: { title: LIMITS.title, body: LIMITS.body },
      sessions,
      begun: sessions.length > 0 || [project.stream, project.insights].some((log) => log.last(1).entries.length > 0),
    };
  };
  const liveNames = (): string[] =>
    participants(project).flatMap(({ name, presence }) => (presence === "gone" ? [] : [name]));

  return new Hono()
    .get("*", (_c, next) => {
      importHandWritten(project);
      return next();
    })
    .get("/overview", (c) => c.json(overview()))
    .get("/insights", (c) => c.json(insightPage(project, checked(InsightQuery, c.req.query()))))
    .get("/stream", (c) => c.json(history.page(checked(Paging, c.req.query()))))
    .get("/timeline", (c) => {
      const query = checked(TimelineQuery, c.req.query());
      return c.json(timeline(history.events(), conflicts.sightings(), liveNames(), query));
    })
    .get("/files", (c) => {
      void conflicts.check();
      return c.json(fileGrid(project));
    })
    .get("/events", (c) => streamSSE(c, (stream) => pulse.send(stream)))
    .post("*", bodyLimit({ maxSize: LIMITS.recordBytes, onError: (c) => c.json(tooLarge, 413) }))
    .post("/insights", async (c) => {
      const shared = khala.as(writer).share(await bodyOf(c, Draft));
      return c.json(shared, shared.isRepeat ? 200 : 201);
    })
    .post("/insights/:id/retract", async (c) => {
      const { reason } = await bodyOf(c, Retraction);
      return c.json(khala.as(writer).retract(c.req.param("id"), reason), 201);
    })
    .onError((error, c) =>
      c.json({ error: redact(messageOf(error)).text }, (error instanceof KhalaError && STATUS[error.code]) || 500),
    );
}
