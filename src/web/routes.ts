import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { streamSSE } from "hono/streaming";
import { type ErrorCode, KhalaError, messageOf } from "../errors.ts";
import { LIMITS } from "../format/limits.ts";
import { redact } from "../format/secrets.ts";
import type { Khala } from "../library/khala.ts";
import { importHandWritten } from "../recovery/import.ts";
import { ChangeFeed } from "./change-feed.ts";
import { conflictCode } from "./conflicts/code.ts";
import { ConflictWatch } from "./conflicts/watch.ts";
import { fileGrid } from "./files.ts";
import { History } from "./history.ts";
import { insightPage } from "./insights.ts";
import { needsOf } from "./needs.ts";
import { overview } from "./overview.ts";
import {
  bodyOf,
  DigestQuery,
  Draft,
  InsightQuery,
  Paging,
  PromotionRequest,
  queryOf,
  Reach,
  Retraction,
  TimelineQuery,
} from "./requests.ts";
import { reviewPage } from "./review.ts";
import { timeline } from "./timeline.ts";
import { writerNames } from "./writers.ts";

const STATUS: Partial<Record<ErrorCode, 400 | 404>> = { "bad-input": 400, "too-long": 400, "not-found": 404 };
/** Of each session in the digest. */
const MOST_INSIGHTS = 100;
const TOO_LARGE = {
  error: `The request is over ${LIMITS.recordBytes} bytes, far past an insight's limit. Shorten it.`,
};

export function apiRoutes(khala: Khala, writer: string): Hono {
  const { project } = khala;
  return new Hono()
    .get("*", (_c, next) => {
      importHandWritten(project);
      return next();
    })
    .on("GET", ["/files", "/needs"], (_c, next) => {
      void project.state(ConflictWatch).check();
      return next();
    })
    .get("/overview", (c) => c.json(overview(project, writer)))
    .get("/insights", (c) => c.json(insightPage(project, queryOf(c, InsightQuery))))
    .get("/stream", (c) => c.json(project.state(History).page(queryOf(c, Paging))))
    .get("/writers", (c) => c.json({ writers: writerNames(project, queryOf(c, Reach).all) }))
    .get("/timeline", (c) => c.json(timeline(project, queryOf(c, TimelineQuery))))
    .get("/files", (c) => c.json(fileGrid(project)))
    .get("/needs", (c) => c.json(needsOf(project)))
    .get("/conflicts/:id", async (c) => c.json(await conflictCode(project, c.req.param("id"))))
    .get("/digest", async (c) =>
      c.json(await khala.digest({ ...queryOf(c, DigestQuery), mostInsights: MOST_INSIGHTS })),
    )
    .get("/review", (c) => c.json(reviewPage(project)))
    .get("/events", (c) => streamSSE(c, (stream) => project.state(ChangeFeed).send(stream)))
    .post("*", bodyLimit({ maxSize: LIMITS.recordBytes, onError: (c) => c.json(TOO_LARGE, 413) }))
    .post("/insights", async (c) => {
      const shared = khala.as(writer).share(await bodyOf(c, Draft));
      return c.json(shared, shared.isRepeat ? 200 : 201);
    })
    .post("/insights/:id/retract", async (c) => {
      const { reason } = await bodyOf(c, Retraction);
      return c.json(khala.as(writer).retract(c.req.param("id"), reason), 201);
    })
    .post("/insights/:id/promote", async (c) => {
      await bodyOf(c, PromotionRequest);
      const promotion = khala.promote([c.req.param("id")]);
      return c.json(promotion, promotion.added.length > 0 ? 201 : 200);
    })
    .onError((error, c) =>
      c.json({ error: redact(messageOf(error)).text }, (error instanceof KhalaError && STATUS[error.code]) || 500),
    );
}
