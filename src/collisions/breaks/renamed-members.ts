import { qualifierOf } from "./bindings.ts";
import { type Break, rangesOf, removingPart } from "./break.ts";
import { type ChangedFile, type Facts, isAdded, mergedPath } from "./facts.ts";
import { rememberVerdict } from "./memory.ts";
import type { Source } from "./source.ts";

/** A few of the renaming side's files show what the object is usually called. */
const MAX_FILES_TO_READ = 8;
/** These stand for another object in each class. */
const NO_RECEIVER = /^(?:|self|this|Self|cls|static|super|it)$/;

/**
 * Any object may have a method called `next`. But where `remover` renames one and turns `response.next` into
 * `response.anext`, a `response.next` that `user` adds means the same method.
 */
export async function renamedMembers(remover: Facts, user: Facts): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const removal of remover.removals) {
    const { name, renamedTo, scope, file: home } = removal;
    const adders = user.addedWords.get(name)?.filter(({ language }) => language === home.language) ?? [];
    if (!renamedTo || scope !== "project" || adders.length === 0) continue;
    if ([...adders, ...(remover.addedWords.get(name) ?? [])].some(({ defined }) => defined.has(name))) continue;
    const receivers = await rewrittenReceivers(remover, name, renamedTo);
    if (receivers.size === 0 || (await remover.files.source(home.change.path))?.defines(name) !== false) continue;
    const linesIn = (source: Source | undefined): number[] =>
      (source?.mentions(name) ?? []).filter((use) => receivers.has(qualifierOf(use) ?? "")).map(({ line }) => line);
    for (const file of adders) {
      if (remover.changed.get(file.change.from)?.change.status === "D") continue;
      const lines = linesIn(await user.files.source(file.change.path)).filter((line) => isAdded(file, line));
      if (lines.length === 0) continue;
      breaks.push({
        kind: "name",
        name,
        parts: [removingPart(removal), { does: "uses", path: file.change.path, lines: rangesOf(lines) }],
        standsIn: async ({ files }) =>
          !(await files.source(home.change.path))?.defines(name) &&
          linesIn(await files.source(mergedPath(remover, file))).length > 0,
      });
    }
  }
  return breaks;
}

/** What stood before `.name` and now stands only before `.renamedTo`. */
async function rewrittenReceivers({ files, addedWords }: Facts, name: string, renamedTo: string): Promise<Set<string>> {
  const inFile = async ({ change }: ChangedFile): Promise<{ rewritten: string[]; kept: string[] }> => {
    const [before, after] = [await files.sourceBefore(change), await files.source(change.path)];
    const renamed = receiversOf(after, renamedTo);
    return {
      rewritten: receiversOf(before, name).filter((receiver) => renamed.includes(receiver)),
      kept: receiversOf(after, name),
    };
  };
  const results = [];
  const edited = addedWords.get(renamedTo)?.filter(({ change }) => change.status !== "A") ?? [];
  for (const file of edited.slice(0, MAX_FILES_TO_READ)) {
    const key = ["receivers", name, renamedTo, file.change.before, file.change.after];
    results.push(await rememberVerdict(files.scratch, key, () => inFile(file)));
  }
  const kept = new Set(results.flatMap((result) => result.kept));
  return new Set(results.flatMap(({ rewritten }) => rewritten).filter((receiver) => !kept.has(receiver)));
}

function receiversOf(source: Source | undefined, name: string): string[] {
  const qualifiers = source?.mentions(name).map((mention) => qualifierOf(mention) ?? "");
  return [...new Set(qualifiers)].filter((qualifier) => !NO_RECEIVER.test(qualifier));
}
