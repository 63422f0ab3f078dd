import { claimText, pathList, timeLeft } from "../briefing/collisions.ts";
import { wrap } from "../briefing/quote.ts";
import { claim, release } from "../project/claiming.ts";
import type { ClaimView } from "../project/claims.ts";
import { countOf, TEXT, TEXTS, type Tool, textOf, textsOf } from "./tool.ts";

const listOf = (claims: ClaimView[]): string => pathList(claims.map(({ pattern }) => pattern));

export const claimTool: Tool = {
  name: "claim",
  description: "Announce a rework of paths or globs.",
  inputSchema: {
    type: "object",
    properties: { paths: TEXTS, reason: TEXT, minutes: { type: "number" }, release: { type: "boolean" } },
  },
  run({ project, author }, input, cwd) {
    const paths = textsOf(input, "paths");
    if (String(input.release) === "true") {
      const ended = release(project, author, cwd, paths);
      return ended.length > 0 ? `Released ${listOf(ended)}.` : "You hold no claim.";
    }
    const options = { reason: textOf(input, "reason"), minutes: countOf(input, "minutes") || undefined };
    const { claims, except, redacted } = claim(project, author, cwd, paths, options);
    return [
      `Claim on ${listOf(claims)} recorded for ${timeLeft(claims[0]?.until ?? "")}. When done, call this with release: true.`,
      redacted.length > 0 && `A secret was redacted first (${redacted.join(", ")}).`,
      except.length > 0 && `These earlier claims within it stand:\n${wrap(except.slice(0, 5).map(claimText))}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
};
