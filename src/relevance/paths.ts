const CANDIDATE = /[\p{L}\p{N}_.@~+\-/\\:[\]$*]+/gu;
const EXTENSIONS = new Set(
  `astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart env erb erl ex exs gemspec gif go gql
  gradle graphql h hcl hpp hs htm html ini ipynb java jpeg jpg js json json5 jsonc jsonl jsx kt kts less lock lua md mdx
  mjs mk ml mod mts nix pdf php plist png prisma properties proto ps1 py pyi rake rb rs rst rules sass scala scss sh
  sql svelte svg swift tf tfvars toml ts tsv tsx txt vue wasm xml yaml yml zig zsh`.split(/\s+/),
);
const PRODUCT = /^(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|ember|angular|backbone|alpine)\.js$/i;

function asPath(word: string): string | undefined {
  if (word.includes("://")) return undefined;
  const path = word
    .replaceAll("\\", "/")
    .replace(/(?::\d+)*[.:]*$/, "")
    .replace(/^\.\//, "");
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (EXTENSIONS.has(name.slice(name.lastIndexOf(".") + 1)) && name.includes(".") && !PRODUCT.test(path)) return path;
  if (/^[\w.-]+\/./.test(path) && (path.endsWith("/") || /^(?:src|lib|tests?|docs|packages|apps)\//.test(path)))
    return path.replace(/\/$/, "");
  return undefined;
}

/** The files and folders that a text names, each once, with forward slashes. */
export function pathsIn(text: string): string[] {
  return [...new Set((text.match(CANDIDATE) ?? []).flatMap((word) => asPath(word) ?? []))];
}

/** Whether an insight with these paths is about a file, given relative to the project's root. */
export function isAbout(paths: readonly string[], file: string): boolean {
  return paths.some((path) => file === path || file.startsWith(`${path}/`) || file.endsWith(`/${path}`));
}
