type Run = (args: string[], options: { input: string; mayDiffer: true }) => string;

/** Those of the paths that an ignore rule matches. `run` starts git, and decides what a failure means. */
export function checkIgnore(paths: readonly string[], run: Run): Set<string> {
  const args = ["--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin"];
  const input = paths.map((path) => `./${path}\0`).join("");
  const listed = run(args, { input, mayDiffer: true }).split("\0").filter(Boolean);
  return new Set(listed.map((path) => path.slice("./".length)));
}
