import type { Feature } from "../../sessions/feature.ts";
import { announceEditsInClaims, tellHolder } from "./edits.ts";
import { stopEdit } from "./guard.ts";
import { claimsAfterLandings } from "./landing.ts";

const MAY_LAND = /\b(?:git|gh)\b.*\b(?:commit|merge|pull|push|fetch|rebase|cherry-pick)\b/s;

export const claims: Feature = {
  job: "look after claims",
  beforeEdit: stopEdit,

  onStep(session, step) {
    announceEditsInClaims(session, step);
    if (step.commands.some(({ line }) => MAY_LAND.test(line))) claimsAfterLandings(session.project);
  },

  beforeNews: tellHolder,
};
