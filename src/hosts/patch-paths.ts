/** Lines of content start with a space, `+` or `-`, so a header cannot be mistaken for one. */
const HEADER = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)/gm;

/** The files that an `apply_patch` envelope creates, changes, moves or deletes. */
export function patchPaths(patch: string): string[] {
  const paths = Array.from(patch.matchAll(HEADER), ([, path = ""]) => path.trim());
  return [...new Set(paths)].filter(Boolean);
}
