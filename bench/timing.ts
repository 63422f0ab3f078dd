import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../test/support/sandbox.ts";

const BUDGET_MS = 200;
const SLOW_MS = 400;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

export async function elapsed(run: () => unknown): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

export interface Case<T> {
  /** Not timed. Its result goes to `run`. */
  before?: () => T | Promise<T>;
  run: (prepared: T) => unknown;
  /** The most runs. Few for a write, so that the store keeps its size. With 1, none is thrown away. */
  most?: number;
  least?: number;
}

// biome-ignore lint/suspicious/noExplicitAny: each case prepares a value of its own type.
export type Cases = Record<string, Case<any>>;

/** The median in ms, after a run that is thrown away. What is very slow runs only once more. */
export async function time<T>({ before, run, most = 200, least = 3 }: Case<T>): Promise<number> {
  const once = async (): Promise<number> => {
    const prepared = (await before?.()) as T;
    return elapsed(() => run(prepared));
  };
  const first = await once();
  if (most === 1) return first;
  const end = performance.now() + BUDGET_MS;
  const times = [await once()];
  if ((times[0] as number) > SLOW_MS && least <= 3) return times[0] as number;
  while (times.length < least || (times.length < most && performance.now() < end)) times.push(await once());
  return median(times);
}

/** An empty script, since `node -e` takes longer to start and would flatter every ratio. */
export function emptyScript(box: Sandbox): string {
  box.write(box.dir, { "empty.cjs": "" });
  return join(box.dir, "empty.cjs");
}

/** Compares each run with an empty Node start just before it, so that a busy machine slows both. */
export async function timeBesideNode<T>(box: Sandbox, subject: Case<T>): Promise<{ ms: number; starts: number }> {
  const script = emptyScript(box);
  const ratios: number[] = [];
  let start = 0;
  const before = async (): Promise<T> => {
    const prepared = (await subject.before?.()) as T;
    start = await elapsed(() => execFileSync(process.execPath, [script], { env: box.env }));
    return prepared;
  };
  const run = async (prepared: T): Promise<number> => ratios.push((await elapsed(() => subject.run(prepared))) / start);
  const ms = await time({ ...subject, before, run });
  return { ms, starts: median(ratios.length > 1 ? ratios.slice(1) : ratios) };
}

export function residentMegabytes(pid: number | undefined): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`], { encoding: "utf8" })) / 1024;
}

/** In MB, from a process's status as Linux gives it. 0 for any other text. */
export function peakIn(status: string): number {
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
}

/** Of a running process. Only Linux records the peak, so elsewhere it is the present size. */
export function peakMegabytes(pid: number | undefined): number {
  return process.platform === "linux" ? peakIn(readFileSync(`/proc/${pid}/status`, "utf8")) : residentMegabytes(pid);
}
