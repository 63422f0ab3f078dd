import { relative } from "node:path";
import type { ChunkingContext } from "rolldown";

/** Nearly every command needs these and what they import, and one large chunk loads sooner than a dozen small. */
const CORE_ROOTS = ["hub/hub.ts", "hosts/registry.ts", "version.ts"];

/**
 * Parts of that core which a step without news does not run, by the start of their paths. A stale entry costs only time.
 * A test checks that no chunk needs one of these as it loads, since they import the core in turn.
 */
const PARTS = {
  secrets: "format/secret-",
  entries:
    "format/(author|batches|escapes|fragments|headings|signs|time|source|insight-block|key-map|sameness|slices|number-list|session-name|harmless)|text/quote|store/(slices|scan|token-list|unfinished|append|messages)|recovery/(untouched|backup-comparison|purge)|insights/(lapse|catalog)",
  tags: "text/wrapper-names",
  output: "insights/errors/(printed|viewers|vocabulary)",
  visits: "git/(main-line|working-files|commits-made)|collisions/(find-overlaps|guard/owners)",
  news: "delivery/(news-text|seen-keys)|insights/(card|doubts|landings|views)|git/(has-landed|known-files|check-ignore|branch-logs)|text/(age|budget)",
  writing: "insights/(write|retract|lookup)|hub/(writing|task-name)|format/compose",
  ranking: "insights/(stored-|relevance/(?!paths|terms)|errors/(?!find|printed|viewers|vocabulary))",
  joining:
    "delivery/(briefing|rules|siblings|same-task)|hub/(joining|arrivals)|sessions/membership|insights/(read|promote/(line|promoted))|collisions/(session-facts|resolve/(store|expiry))",
  claims: "collisions/claims/(?!feature|edits|guard)",
  guard: "collisions/guard/(?!feature|guard|runs|owners)|shell/",
  losses:
    "collisions/losses/(?!feature|store|keep|review|step-commands)|git/(fate|file-patch|three-way|merge-tree|objects|edit-tree|stashes|status|diffs|operations)",
  conflicts:
    "collisions/(report|side-names|wording|resolve|breaks|compare/(meetings|regions)|warnings/(advice|disputes|file-order|landed|resolver|wording))",
  reports: "hub/(digest|command|overview|status|footer)|insights/search|git/branch-work|recovery/vanished(-list)?.ts",
  hosts: "hosts/(claude|codex|copilot)/(?!index|names|answer|caller)",
};

const pathOf = (id: string): string => relative("src", id).replaceAll("\\", "/");

function isInCore(id: string, context: ChunkingContext, seen = new Set<string>()): boolean {
  seen.add(id);
  const importers = context.getModuleInfo(id)?.importers ?? [];
  return CORE_ROOTS.includes(pathOf(id)) || importers.some((each) => !seen.has(each) && isInCore(each, context, seen));
}

/** Undefined leaves the choice to the bundler, which splits at each `import()`. */
export function chunkOf(id: string, context: ChunkingContext): string | undefined {
  if (!isInCore(id, context)) return undefined;
  const [name] = Object.entries(PARTS).find(([, start]) => new RegExp(`^(${start})`).test(pathOf(id))) ?? [];
  return name ? `core-${name}` : "core";
}
