import { KhalaError } from "../../errors.ts";
import { isSecretFile } from "../../format/secret-files.ts";
import { GITLINK } from "../../git/edit-tree.ts";
import { readVersions, toText, type Version, versionsAt } from "../../git/objects.ts";
import { MAX_NEW_FILES } from "../../git/status.ts";
import type { Place } from "../../store/place.ts";
import { pathList } from "../../text/lists.ts";
import type { ResolvedFile } from "./carry-file.ts";
import type { Copy } from "./copy.ts";
import { type FileState, isSame, isText, keysOf, sideOf } from "./file-state.ts";
import { isOpening, leftoverMarker } from "./markers.ts";
import type { OpenCopy } from "./open-copy.ts";
import { saveResolution } from "./store.ts";

/** What has become of a copy's files. */
export interface Review {
  /** Each file that had a conflict, or is no longer what git made of it. */
  readonly files: readonly ResolvedFile[];
  readonly isEdited: boolean;
  /** The files that still have markers, each with the line of its first. */
  readonly markers: readonly (readonly [path: string, line: number])[];
}

export async function review(copy: Copy, open: OpenCopy): Promise<Review> {
  const scratch = await copy.scratch();
  const edits = await copy.edits(scratch, open);
  const added = edits.filter(({ status }) => status === "A");
  if (added.length > MAX_NEW_FILES) {
    const cause = `The copy has ${added.length} new files that git does not ignore, such as ${toText(added[0]?.path ?? "")}.`;
    throw new KhalaError("too-large", `${cause} Delete what was only built or installed there, and try again.`);
  }
  const { git } = scratch;
  const content = copy.content();
  const [original, asked] = [new Map(content.original), new Map(content.open)];
  const paths = [...new Set([...original.keys(), ...edits.flatMap(({ from, path }) => [from, path])])];
  const written = await versionsAt(git, open.tree, paths);
  const entries = edits.map(({ status, modeAfter, after }) => (status === "D" ? null : { mode: modeAfter, id: after }));
  const versionOf = await readVersions(git, entries);
  const now = new Map<string, Version | null>(written);
  for (const { from } of edits) now.set(from, null);
  for (const [index, { path }] of edits.entries()) now.set(path, versionOf(entries[index]));
  const moves = new Map(edits.flatMap(({ from, path }) => (from === path ? [] : [[path, from] as const])));

  const files: ResolvedFile[] = [];
  const markers: [string, number][] = [];
  for (const path of paths) {
    const before: FileState = original.get(path) ?? { kind: "merged", version: written.get(path) ?? null };
    // The copy has no way to choose a submodule's commit.
    if (before.kind === "whole" && before.stages.some((stage) => stage?.mode === GITLINK)) continue;
    const after = now.get(path) ?? null;
    const line = isText(after) ? markerIn(after.content, asked.get(moves.get(path) ?? path), open) : undefined;
    if (line) markers.push([toText(path), line]);
    if (before.kind !== "merged" || !isSame(before.version, after))
      files.push({ path, before, after, movedFrom: moves.get(path) });
  }
  return { files, isEdited: edits.length > 0, markers };
}

/** A file without a conflict may hold markers as test data, so there only this copy's own count. */
function markerIn(text: string, asked: FileState | undefined, { labels }: OpenCopy): number | undefined {
  if (asked?.kind === "text")
    return leftoverMarker(text, [sideOf(asked.chunks, "ours"), sideOf(asked.chunks, "theirs")]);
  const index = toText(text)
    .split(/\r?\n/)
    .findIndex((line) => isOpening(line, labels));
  return index < 0 ? undefined : index + 1;
}

/** Keeps what the copy holds as a resolution, and returns its files. Throws if it is not ready, and then loses nothing. */
export async function record(place: Place, copy: Copy, open: OpenCopy): Promise<readonly ResolvedFile[]> {
  const { files, isEdited, markers } = await review(copy, open);
  if (markers.length > 0) {
    const places = pathList(
      markers.map(([path, line]) => `${path}:${line}`),
      10,
    );
    throw new KhalaError(
      "bad-input",
      `Conflict markers remain in ${copy.folder}: ${places}. Settle them, and try again.`,
    );
  }
  const isNew = ({ before, movedFrom }: ResolvedFile): boolean =>
    before.kind === "merged" && !before.version && !movedFrom;
  const secrets = files.filter(isNew).flatMap(({ path }) => (isSecretFile(path) ? toText(path) : []));
  if (secrets.length > 0) {
    const cause = `${pathList(secrets)} is new in the copy and named like a secret, so it must not be staged with the merge.`;
    throw new KhalaError("bad-input", `${cause} Delete it from ${copy.folder}, and try again.`);
  }
  const content = copy.content();
  if (files.length === 0 && open.replaces.length === 0) return [];
  if (!isEdited && content.open.length === 0) return [];
  const conflicts = files.filter(({ before }) => before.kind !== "merged");
  const { by, contributors, covers, replaces } = open;
  const keys = conflicts.flatMap(({ before }) => keysOf(before));
  const about = { by, contributors, covers, replaces, keys, conflicts: conflicts.map(({ path }) => path) };
  saveResolution(place, about, { files, traces: content.traces });
  return files;
}
