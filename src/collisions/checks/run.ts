import { setTimeout as sleep } from "node:timers/promises";
import { type Refs, readRefs } from "../../git/main-line.ts";
import { logError, VITAL_JOBS } from "../../store/error-log.ts";
import { statOf } from "../../store/files.ts";
import type { Lock } from "../../store/lock.ts";
import type { Project } from "../../store/project.ts";
import { type Checkout, listCheckouts } from "../compare/checkouts.ts";
import { type Compared, compareAll, type PairScope } from "../compare/compare-all.ts";
import { type Findings, findingsFile, overlapFolder, readFindings } from "../compare/findings.ts";
import { type Scanned, Scans } from "../compare/scans.ts";
import { settingOf } from "../compare/sides.ts";
import { reconcileEdits } from "../edits/reconcile.ts";
import { keepScanned } from "../losses/scanned.ts";
import { LockLost } from "./lock.ts";
import type { Pace } from "./pace.ts";
import { editOrders, type ScanOrder } from "./plan.ts";
import { closeRequests, pendingRequests, requestScan, type ScanRequest } from "./requests.ts";

const EDITS_POLL_MS = 25;

/** What learns from every scan, a lone session's too. Each runs once the findings are saved, still under the lock. */
const AFTER_SCAN: readonly ((project: Project, scanned: Scanned) => Promise<void>)[] = [reconcileEdits, keepScanned];

/** One check: some scans, and then a comparison of all that is known. Throws `LockLost` rather than save without the lock. */
export class Check {
  readonly #project: Project;
  readonly #checkouts: readonly Checkout[];
  readonly #pace: Pace;
  readonly #lock: Lock;
  readonly #scans: Scans;
  readonly #scanned: Scanned[] = [];
  readonly #closed: ScanRequest[] = [];

  constructor(project: Project, checkouts: readonly Checkout[], pace: Pace, lock: Lock) {
    this.#project = project;
    this.#checkouts = checkouts;
    this.#pace = pace;
    this.#lock = lock;
    this.#scans = project.state(Scans);
  }

  async scanEach(orders: readonly ScanOrder[]): Promise<void> {
    for (const order of orders) await this.scan(order);
  }

  async scan({ checkout, paths }: ScanOrder): Promise<void> {
    const { place } = this.#project;
    const isCovered = (wanted?: readonly string[]): boolean =>
      !paths || !!wanted?.every((path) => paths.includes(path));
    const requests = pendingRequests(place).filter((each) => each.checkoutId === checkout.id && isCovered(each.paths));
    closeRequests(requests);
    this.#closed.push(...requests);
    const [last, startedAt] = [this.#scans.of(checkout.id), Date.now()];
    const { snapshot: after, isTransient } = await this.#scans.scan(checkout, paths, () => this.#requireLock());
    const before = last?.snapshot ?? last?.previous;
    // A scan of a few files turns into a whole one where HEAD has moved.
    const isWhole = !paths || after?.head !== last?.snapshot?.head;
    if (isWhole) this.#pace.noteScan(checkout.id, startedAt);
    this.#scanned.push({ checkout, before, after, startedAt, isWhole });
    if (isTransient) requestScan(place, { checkoutId: checkout.id });
  }

  /** Compares, and leaves the findings for the sessions. */
  async finish(scope: PairScope): Promise<Findings> {
    const last = readFindings(overlapFolder(this.#project.place));
    let compared = await this.#compare(last, scope);
    if (isDamaged(compared, last)) {
      await this.sweep();
      compared = await this.#compare(last, scope);
    }
    if (compared.errors.length > 0) logError(this.#project.place, VITAL_JOBS.compare, compared.errors[0]);
    await this.#publish(compared.forSessions, last);
    await this.#learn();
    await this.#scans.dropLargeCopies();
    return { sides: compared.sides, comparisons: compared.comparisons };
  }

  /** The same while another check's scans are under way. Whatever needs more than a comparison is left to that check. */
  async #finishInterim(): Promise<void> {
    const last = readFindings(overlapFolder(this.#project.place));
    const refs = await readRefs(await this.#scans.scratch());
    if (this.#outdated(refs, last).length === 0) {
      const compared = await this.#compareAll(refs, last, "live");
      if (!isDamaged(compared, last)) await this.#publish(compared.forSessions, last);
    }
    await this.#learn();
  }

  async #publish(findings: Findings, last: Findings): Promise<void> {
    const scratch = await this.#scans.scratch();
    this.#requireLock();
    if (JSON.stringify(findings) !== JSON.stringify(last))
      scratch.save(findingsFile(overlapFolder(this.#project.place)), findings);
  }

  #requireLock(): void {
    if (this.#lock.held) return;
    const { place } = this.#project;
    // A request would bring back the state of a project that was deleted.
    const unanswered = statOf(place.state) ? this.#closed.splice(0) : [];
    for (const { checkoutId, paths } of unanswered) requestScan(place, { checkoutId, paths });
    throw new LockLost();
  }

  async #learn(): Promise<void> {
    for (const scanned of this.#scanned) {
      for (const learn of AFTER_SCAN) {
        await learn(this.#project, scanned).catch((error) => logError(this.#project.place, VITAL_JOBS.compare, error));
      }
    }
  }

  /** Removes old copies, and scans again each checkout whose snapshot turns out to be damaged. */
  async sweep(): Promise<void> {
    const known = this.#checkouts.filter(({ id }) => this.#scans.of(id));
    this.#requireLock();
    await this.#scans.sweep(this.#checkouts);
    for (const checkout of known)
      if (!checkout.isOutOfReach && !this.#scans.of(checkout.id)) await this.scan({ checkout });
  }

  async #compare(last: Findings, scope: PairScope): Promise<Compared> {
    const scratch = await this.#scans.scratch();
    // An edit moves no branch, and the next routine scan is not far off.
    const isOnlyEdits = this.#scanned.length > 0 && this.#scanned.every(({ isWhole }) => !isWhole);
    // After the scans, or commits that were pulled in between would pass for a session's own.
    let refs = await readRefs(scratch, isOnlyEdits);
    const outdated = this.#outdated(refs, last);
    for (const checkout of outdated) await this.scan({ checkout });
    if (outdated.length > 0) refs = await readRefs(scratch);
    return this.#compareAll(refs, last, scope);
  }

  async #compareAll(refs: Refs, last: Findings, scope: PairScope): Promise<Compared> {
    return compareAll(await settingOf(this.#project, refs, this.#checkouts), this.#checkouts, last, scope);
  }

  /** Work that has just landed must not meet itself in a scan from before it was committed. */
  #outdated({ mainLine, branches }: Refs, last: Findings): Checkout[] {
    const hasMoved = mainLine.targets.some(({ commit }) => !last.sides.some(({ head }) => head === commit));
    if (!hasMoved) return [];
    return this.#checkouts.filter(({ id, isOutOfReach }) => {
      const { head, branch } = this.#scans.of(id)?.snapshot ?? {};
      return !isOutOfReach && head && branch && branches.get(branch)?.commit !== head;
    });
  }

  /**
   * Waits for scans of whole checkouts, and checks the edits that any session makes meanwhile. One such scan can take
   * many seconds where the disk is cold, and no other process can check.
   */
  async checkEditsDuring(scans: readonly Promise<unknown>[]): Promise<void> {
    // After one has failed, the others must still end before the lock is released.
    const ended = Promise.allSettled(scans);
    while (!(await Promise.race([ended, sleep(EDITS_POLL_MS, undefined, { ref: false })]))) {
      await this.#checkEdits().catch((error) => {
        if (!(error instanceof LockLost)) logError(this.#project.place, VITAL_JOBS.compare, error);
      });
    }
    await Promise.all(scans);
  }

  async #checkEdits(): Promise<void> {
    const requests = pendingRequests(this.#project.place).filter(({ paths }) => paths);
    if (requests.length === 0 || !this.#lock.held) return;
    const checkouts = listCheckouts(this.#project);
    const orders = editOrders(this.#project, checkouts, requests);
    if (orders.length === 0) return;
    const interim = new Check(this.#project, checkouts, this.#pace, this.#lock);
    await interim.scanEach(orders);
    await interim.#finishInterim();
  }

  async savePace(): Promise<void> {
    const ids = this.#checkouts.map(({ id }) => id);
    this.#pace.save(await this.#scans.scratch(), ids);
  }
}

/** Git failed at something new: `git gc` may have been moving objects, or have pruned one that a snapshot had borrowed. */
function isDamaged(now: Compared, last: Findings): boolean {
  const problemsOf = ({ sides, comparisons }: Findings): string[] =>
    [...sides, ...comparisons].flatMap(({ problem }) => problem ?? []);
  return now.errors.length > 0 && problemsOf(now).some((problem) => !problemsOf(last).includes(problem));
}
