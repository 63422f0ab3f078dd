import { binds, isLabel, qualifierOf, shadowing } from "./bindings.ts";
import { type Break, rangesOf, removingPart } from "./break.ts";
import { type ChangedFile, type Facts, isAdded } from "./facts.ts";
import { rememberVerdict } from "./memory.ts";
import type { Mention, Source } from "./source.ts";

/** Variables and inner functions that `remover` takes out of a file, where `user` adds a use within their reach. */
export async function removedLocals(remover: Facts, user: Facts): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const removal of remover.removals) {
    const { name } = removal;
    const { from, path } = removal.file.change;
    const file = user.changed.get(from);
    if (!file || !user.addedWords.get(name)?.includes(file) || file.defined.has(name)) continue;
    if (remover.addedWords.get(name)?.includes(removal.file) && !removal.renamedTo) continue;
    const key = ["local", name, removal.file.change.after, file.change.before, file.change.after];
    const uses = await rememberVerdict(user.files.scratch, key, async () =>
      usesLeftUnbound(name, await remover.files.source(path), await user.files.source(file.change.path), file),
    );
    if (uses.length === 0) continue;
    breaks.push({
      kind: "name",
      name,
      parts: [removingPart(removal), { does: "uses", path: file.change.path, lines: rangesOf(uses) }],
      async standsIn({ files }) {
        const merged = await files.source(path);
        return !!merged && !merged.defines(name) && isUnbound(merged, name);
      },
    });
  }
  return breaks;
}

/** The lines that `file` adds to `source` which use a variable that `after`, the other side's version, lacks. */
function usesLeftUnbound(
  name: string,
  after: Source | undefined,
  source: Source | undefined,
  file: ChangedFile,
): number[] {
  if (!after || !source || bareMentions(after, name).length > 0 || after.defines(name)) return [];
  // Those of the file or of a type can be reached from elsewhere too, and have rules of their own.
  if (source.definitions.some((other) => other.name === name && other.level !== "local")) return [];
  const added = source.mentions(name).filter(({ line }) => isAdded(file, line));
  if (added.some((mention) => binds(mention, source))) return [];
  const shadowAt = shadowing(source, name);
  return bareMentions(source, name)
    .filter(({ line }) => isAdded(file, line) && shadowAt(line))
    .map(({ line }) => line);
}

function bareMentions(source: Source, name: string): Mention[] {
  return source.mentions(name).filter((mention) => qualifierOf(mention) === undefined && !isLabel(mention));
}

function isUnbound(source: Source, name: string): boolean {
  const shadowAt = shadowing(source, name);
  return bareMentions(source, name).some(({ line }) => !shadowAt(line));
}
