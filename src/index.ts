export { type ErrorCode, KhalaError } from "./errors.ts";
