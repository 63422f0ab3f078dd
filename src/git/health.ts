import type { Check } from "../store/check.ts";
import type { Place } from "../store/place.ts";
import { runGit } from "./run.ts";

/** For `khala doctor`: sharing goes on where git is missing or refuses the checkout, but nothing is compared. */
export function gitChecks({ git, checkout }: Place): Check[] {
  const failure = git && runGit(checkout, ["rev-parse", "--git-dir"], { timeout: 10_000 }).failure;
  if (!failure) return [];
  const fix = /dubious ownership|unsafe repository/.test(failure)
    ? "If you trust this repository, run `git status` in it and then the `safe.directory` command that git prints."
    : "Install a git with which `git status` works there.";
  const message = `Git does not work in ${checkout}, so Khala cannot compare sessions' changes: ${failure}`;
  return [{ status: "warn", message, fix }];
}
