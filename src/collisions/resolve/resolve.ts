import { KhalaError } from "../../errors.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { toText } from "../../git/objects.ts";
import { workers } from "../../sessions/workers.ts";
import { statOf } from "../../store/files.ts";
import { Lock } from "../../store/lock.ts";
import type { Project } from "../../store/project.ts";
import { inline } from "../../text/quote.ts";
import { withCurrentSides } from "../compare/current.ts";
import { type ResolvePhrases, resolvePhrases } from "../resolve-phrases.ts";
import { Copy } from "./copy.ts";
import { layOut, type Resolver } from "./lay-out.ts";
import { openCopyIn } from "./open-copy.ts";
import { openPartners } from "./partners.ts";
import { record, review } from "./record.ts";
import { createResolutionsFolder } from "./store.ts";
import { keptWords, layoutWords, recordedWords } from "./wording.ts";

export interface ResolveOptions {
  /** The session or branch to merge with. By default the one in conflict, or without a conflict all live sessions. */
  readonly session?: string | undefined;
  /** Record the copy as it is now, and remove it. */
  readonly done?: boolean | undefined;
  /** Remove the copy and its edits. */
  readonly abort?: boolean | undefined;
}

export interface ResolveResult {
  /** The copy. After `done` or `abort` it is gone. */
  readonly folder: string;
  /** From the top of the copy: the files to settle. After `done`, those in which the checkout still has an open conflict. */
  readonly conflicts: string[];
  /** After `done`, the files of the resolution. */
  readonly recorded: string[];
  /** What an agent is told. */
  readonly text: string;
}

export async function resolve(project: Project, resolver: Resolver, options: ResolveOptions): Promise<ResolveResult> {
  const { place, name, channel } = resolver;
  if (options.done && options.abort) throw new KhalaError("bad-input", "Give either done or abort, not both.");
  if (!place.git)
    throw new KhalaError("unavailable", `${place.checkout} is not in a git repository, which resolving needs.`);
  const copy = new Copy(place);
  createResolutionsFolder(place);
  const lock = Lock.take(`${copy.state}.lock`);
  if (!lock)
    throw new KhalaError("unavailable", "Another resolve is at work in this checkout. Try again when it ends.");
  try {
    const step = options.abort ? abort : options.done ? finish : open;
    const result = await step({ ...resolver, project, copy, phrases: resolvePhrases(channel, name) }, options.session);
    return { folder: copy.folder, conflicts: [], recorded: [], ...result };
  } finally {
    lock.release();
  }
}

interface Task extends Resolver {
  readonly project: Project;
  readonly copy: Copy;
  readonly phrases: ResolvePhrases;
}

type Answer = Partial<ResolveResult> & { readonly text: string };

async function open({ project, copy, phrases, ...resolver }: Task, partner?: string): Promise<Answer> {
  const existing = copy.read();
  const { isEdited = false, markers = [] } = existing ? await review(copy, existing) : {};
  if (existing && isEdited) {
    copy.hideFromGit();
    const conflicts = markers.map(([path]) => path);
    return { conflicts, text: keptWords(copy.folder, existing, conflicts, phrases) };
  }
  const layout = await layOut(project, resolver, copy, partner);
  const unmerged = layout.content.open.map(([path]) => toText(path));
  const conflicts = [...new Set([...unmerged, ...layout.open.covers])];
  return { conflicts, text: layoutWords(copy, layout, resolver.place.checkout, phrases) };
}

async function finish({ project, place, channel, copy, phrases }: Task): Promise<Answer> {
  const existing = copy.read();
  if (!existing) {
    const next = copyElsewhere(project, channel) ?? `To get one, ${phrases.resolve}.`;
    throw new KhalaError("not-found", `${NO_COPY} ${next}`);
  }
  const recorded = (await record(place, copy, existing)).map(({ path }) => toText(path));
  await copy.remove();
  // Either side may have gone on while the copy was open.
  const remaining = await withCurrentSides(project, async (findings) => {
    const own = findings.sides.find(({ id }) => id === checkoutId(place));
    return own ? openPartners(project, findings, own) : [];
  });
  const conflicts = [...new Set(remaining.flatMap(({ paths, beyond }) => [...paths, ...beyond]))];
  return { recorded, conflicts, text: recordedWords(recorded, remaining, existing, phrases) };
}

async function abort({ project, channel, copy }: Task): Promise<Answer> {
  const text = statOf(copy.outer)
    ? "The copy is removed, and nothing was recorded."
    : [NO_COPY, copyElsewhere(project, channel) ?? []].flat().join(" ");
  await copy.remove();
  return { text };
}

const NO_COPY = "No copy is open in this checkout.";

/** A session's copy is always in its own checkout, whereas a person moves between them. */
function copyElsewhere(project: Project, channel: Resolver["channel"]): string | undefined {
  if (channel !== "person") return undefined;
  const there = workers(project).find(({ checkoutId, checkout }) => openCopyIn(project.place, checkoutId, checkout));
  return there && `One is open in ${inline(there.checkout, 500)}. If it is yours, run the command there.`;
}
