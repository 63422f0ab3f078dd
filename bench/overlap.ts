// npm run bench:overlap -- PAIRS.json        how exact the warnings are
// npm run bench:overlap -- --cost [FOLDER]   what they cost in a large project, which is kept in FOLDER for the next run
import { resolve } from "node:path";
import { Sandbox } from "../test/support/sandbox.ts";
import { measureCost } from "./overlap-cost.ts";
import { measurePairs } from "./overlap-pairs.ts";

const [argument, folder] = process.argv.slice(2);
if (!argument) {
  console.error("Give the path of a file of labelled pairs, or --cost. See docs/performance.md.");
  process.exit(1);
}
const box = new Sandbox();
try {
  await (argument === "--cost" ? measureCost(box, folder && resolve(folder)) : measurePairs(box, argument));
} finally {
  box.remove();
}
