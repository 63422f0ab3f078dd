import { isRunning, markProcess } from "../store/process.ts";

const PARENT_POLL_MS = 500;
const GRACE_MS = 1000;

/** Exits when the host does, however it ends. `close` gets a moment to finish. */
export function exitWithHost(close: () => Promise<void>): void {
  let isExiting = false;
  function exit(): void {
    if (isExiting) return;
    isExiting = true;
    setTimeout(() => process.exit(), GRACE_MS);
    // Answers to the last requests are still on their way out when the input ends.
    setTimeout(() => close().finally(() => process.stdout.write("", () => process.exit())), 20);
  }

  process.stdin.on("end", exit).on("close", exit).on("error", exit);
  process.stdout.on("error", exit);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, exit);

  // Another child of a killed host may hold our input open.
  const parent = markProcess(process.ppid);
  setInterval(() => {
    // Windows gives an orphan no new parent.
    if (process.ppid !== parent.pid || (process.platform === "win32" && !isRunning(parent))) exit();
  }, PARENT_POLL_MS).unref();
}
