import { logError } from "../../store/error-log.ts";

/** A request that OpenCode refuses, or no longer knows, must not fail the user's prompt or the model's tool call. */
export async function tryRequest<T>(job: string, request: () => Promise<T>): Promise<T | undefined> {
  try {
    return await request();
  } catch (error) {
    logError(undefined, `${job} in OpenCode`, error);
    return undefined;
  }
}
