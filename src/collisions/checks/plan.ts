import { join } from "node:path";
import { statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import type { Checkout } from "../compare/checkouts.ts";
import { Scans } from "../compare/scans.ts";
import { RECENT_MS } from "../compare/sides.ts";
import type { Budget, Pace } from "./pace.ts";
import type { PendingRequest } from "./requests.ts";

// What the next background check scans.

export interface ScanOrder {
  readonly checkout: Checkout;
  /** Absent for the whole checkout. */
  readonly paths?: readonly string[] | undefined;
}

export interface Plan {
  readonly orders: readonly ScanOrder[];
  /** Absent for the scans of edited files, which no budget holds back. */
  readonly budget?: Budget;
  /** Where there are no orders: the ms until there will be, if ever. */
  readonly waitMs?: number | undefined;
}

/** The least time between two routine scans of a checkout. Where the budget is short, scans are shared out in this ratio. */
const INTERVALS = { live: 1000, recent: 5000, old: 300_000 };
/** A checkout that was never scanned comes before a live one that has waited less than this many intervals, and takes turns with the others. */
const FIRST_SCAN_URGENCY = 60;

/** `askedAt` is when a session last acted: what has been scanned since then needs no routine scan. */
export function planCheck(
  project: Project,
  checkouts: readonly Checkout[],
  requests: readonly PendingRequest[],
  pace: Pace,
  askedAt: number,
): Plan {
  const reachable = checkouts.filter(({ isOutOfReach }) => !isOutOfReach);
  const requestsFor = ({ id }: Checkout): PendingRequest[] => requests.filter(({ checkoutId }) => checkoutId === id);
  const unseen = reachable.filter((checkout) => isUnseen(project, checkout));
  if (unseen.length > 0) return { orders: unseen.map((checkout) => ({ checkout })), budget: "requested" };
  // A conflict most often comes from an edit, and its few files are cheap to scan, so these never wait.
  const edits = editOrders(project, checkouts, requests);
  if (edits.length > 0) return { orders: edits };

  const requested = reachable.filter((checkout) => requestsFor(checkout).length > 0);
  const [longestWaiting] = requested.sort((a, b) => pace.scannedAt(a.id) - pace.scannedAt(b.id));
  const requestedInMs = longestWaiting ? pace.restFor("requested") : Infinity;
  if (longestWaiting && requestedInMs === 0) return { orders: [{ checkout: longestWaiting }], budget: "requested" };

  const unscanned = byUrgency(project, reachable, pace).filter(({ checkout }) => pace.scannedAt(checkout.id) < askedAt);
  const dueInMs = Math.min(...unscanned.map(({ dueAt }) => dueAt)) - Date.now();
  // An old worktree is not worth a timer.
  const routineInMs = dueInMs <= INTERVALS.recent ? Math.max(dueInMs, pace.restFor("routine")) : Infinity;
  const orders = routineInMs <= 0 ? unscanned.slice(0, 1).map(({ checkout }) => ({ checkout })) : [];
  const waitMs = Math.min(requestedInMs, routineInMs);
  return { orders, budget: "routine", waitMs: waitMs < Infinity ? waitMs : undefined };
}

/** The scans of edited files. A live checkout's first scan is a whole one, and so is not among them. */
export function editOrders(
  project: Project,
  checkouts: readonly Checkout[],
  requests: readonly PendingRequest[],
): ScanOrder[] {
  return checkouts.flatMap((checkout) => {
    if (checkout.isOutOfReach || isUnseen(project, checkout)) return [];
    const paths = requests.flatMap(({ checkoutId, paths = [] }) => (checkoutId === checkout.id ? paths : []));
    return paths.length > 0 ? { checkout, paths: [...new Set(paths)] } : [];
  });
}

function isUnseen(project: Project, { id, workers }: Checkout): boolean {
  return workers.length > 0 && !project.state(Scans).of(id);
}

/** The most overdue first. */
export function byUrgency(
  project: Project,
  checkouts: readonly Checkout[],
  pace: Pace,
): { checkout: Checkout; dueAt: number }[] {
  const now = Date.now();
  const [latest] = checkouts.toSorted((a, b) => pace.scannedAt(b.id) - pace.scannedAt(a.id));
  const firstScanUrgency = latest?.workers.length ? Number.MAX_VALUE : FIRST_SCAN_URGENCY;
  return checkouts
    .map((checkout) => {
      const scan = project.state(Scans).of(checkout.id);
      // A worktree that was just made from an old commit is about to be used.
      const changedAt = Math.max(scan?.changedAt ?? 0, statOf(join(checkout.path, ".git"))?.mtimeMs ?? 0);
      const interval = INTERVALS[checkout.workers.length > 0 ? "live" : now - changedAt < RECENT_MS ? "recent" : "old"];
      if (!scan) return { checkout, changedAt, dueAt: 0, urgency: firstScanUrgency };
      const scannedAt = pace.scannedAt(checkout.id);
      return { checkout, changedAt, dueAt: scannedAt + interval, urgency: (now - scannedAt) / interval };
    })
    .sort((a, b) => b.urgency - a.urgency || b.changedAt - a.changedAt);
}
