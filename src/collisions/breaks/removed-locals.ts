import { binds, isLabel, qualifierOf, shadowing } from "./bindings.ts";
import { type Break, rangesOf, removingPart } from "./break.ts";
import { type Facts, isAdded } from "./facts.ts";
import type { Mention, Source } from "./source.ts";

/** Variables and inner functions that `remover` takes out of a file, where `user` adds a use within their reach. */
export async function removedLocals(remover: Facts, user: Facts): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const removal of remover.removals) {
    const { name } = removal;
    const { from, path } = removal.file.change;
    const file = user.changed.get(from);
    if (!file || !user.addedWords.get(name)?.includes(file) || file.defined.has(name)) continue;
    const [after, source] = [await remover.files.source(path), await user.files.source(file.change.path)];
    if (!after || !source || bareMentions(after, name).length > 0 || after.defines(name)) continue;
    // Those of the file or of a type can be reached from elsewhere too, and have rules of their own.
    if (source.definitions.some((other) => other.name === name && other.level !== "local")) continue;
    const added = source.mentions(name).filter(({ line }) => isAdded(file, line));
    if (added.some((mention) => binds(mention, source))) continue;
    const shadowAt = shadowing(source, name);
    const uses = bareMentions(source, name).filter(({ line }) => isAdded(file, line) && shadowAt(line));
    if (uses.length === 0) continue;
    breaks.push({
      kind: "name",
      name,
      parts: [
        removingPart(removal),
        { does: "uses", path: file.change.path, lines: rangesOf(uses.map(({ line }) => line)) },
      ],
      async standsIn({ files }) {
        const merged = await files.source(path);
        return !!merged && !merged.defines(name) && isUnbound(merged, name);
      },
    });
  }
  return breaks;
}

function bareMentions(source: Source, name: string): Mention[] {
  return source.mentions(name).filter((mention) => qualifierOf(mention) === undefined && !isLabel(mention));
}

function isUnbound(source: Source, name: string): boolean {
  const shadowAt = shadowing(source, name);
  return bareMentions(source, name).some(({ line }) => !shadowAt(line));
}
