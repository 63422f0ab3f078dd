import { claim, release } from "../collisions/claims/claim.ts";
import type { ClaimView } from "../collisions/claims/current.ts";
import { claimText, timeLeft } from "../collisions/claims/wording.ts";
import { pathList } from "../text/lists.ts";
import { wrap } from "../text/quote.ts";
import { COUNT, FLAG, TEXT, TEXTS } from "./arguments.ts";
import { defineTool, redactionRemark } from "./tool.ts";

const listOf = (claims: ClaimView[]): string => pathList(claims.map(({ pattern }) => pattern));

const ARGUMENTS = { paths: TEXTS, reason: TEXT, minutes: COUNT, release: FLAG };

export const claimTool = defineTool(ARGUMENTS, {
  name: "claim",
  description: "Announce a rework of paths.",
  run({ project, author }, input, cwd) {
    const { paths } = input;
    if (input.release) {
      const ended = release(project, author, cwd, paths);
      return ended.length > 0 ? `Released ${listOf(ended)}.` : "You hold no claim.";
    }
    const options = { reason: input.reason, minutes: input.minutes || undefined };
    const granted = claim(project, author, cwd, paths, options);
    const { claims, except } = granted;
    const done = `Claim on ${listOf(claims)} recorded for ${timeLeft(claims[0]?.until ?? "")}. When done, call this with release: true.`;
    const earlier = wrap(except.slice(0, 5).map(claimText));
    return done + redactionRemark(granted) + (earlier && `\nThese earlier claims within it stand:\n${earlier}`);
  },
});
