export type ErrorCode =
  | "bad-input"
  | "too-long"
  | "too-large"
  | "not-found"
  | "not-joined"
  | "no-writer"
  | "unsafe-store"
  | "write-failed"
  | "install-failed"
  | "sync-failed"
  | "unavailable";

/** A fault that the user can act on. The message names the value, the cause and the next step. */
export class KhalaError extends Error {
  override readonly name = "KhalaError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}
