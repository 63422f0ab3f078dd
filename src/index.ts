export { type ErrorCode, KhalaError } from "./errors.ts";
export { LIMITS } from "./format/limits.ts";
export { Khala, type SearchOptions, type SearchResult } from "./library/khala.ts";
export type { InsightDraft, Recorded, Report, Writer } from "./library/writer.ts";
export type { InsightList, MessageList, UnreadableLine } from "./project/read.ts";
export type { Insight, Message } from "./project/views.ts";
export type { SessionStatus } from "./session/status.ts";
