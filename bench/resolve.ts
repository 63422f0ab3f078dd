// npm run bench:resolve -- PAIRS.json   whether recorded resolutions land byte for byte
// npm run bench:resolve -- --cost       how long laying out and recording take at 20,000 files
import { Sandbox } from "../test/support/sandbox.ts";
import { measureCost } from "./resolve-cost.ts";
import { measureLandings } from "./resolve-pairs.ts";

const [argument] = process.argv.slice(2);
if (!argument) {
  console.error("Give the path of a file of labelled pairs, or --cost. See docs/resolving.md.");
  process.exit(1);
}
const box = new Sandbox();
try {
  await (argument === "--cost" ? measureCost(box) : measureLandings(box, argument));
} finally {
  box.remove();
}
