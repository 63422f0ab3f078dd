// npm run bench:overlap -- PAIRS.json   how exact the warnings are
// npm run bench:overlap -- --cost       what they cost with 8 worktrees of 20,000 files
import { Sandbox } from "../test/support/sandbox.ts";
import { measureCost } from "./overlap-cost.ts";
import { measurePairs } from "./overlap-pairs.ts";

const [argument] = process.argv.slice(2);
if (!argument) {
  console.error("Give the path of a file of labelled pairs, or --cost. See docs/collisions.md.");
  process.exit(1);
}
const box = new Sandbox();
try {
  await (argument === "--cost" ? measureCost(box) : measurePairs(box, argument));
} finally {
  box.remove();
}
