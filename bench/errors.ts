// Scores delivery by error on real commands' output: npm run bench:errors -- REPOSITORY...
import { resolve } from "node:path";
import { Hub } from "../src/hub/hub.ts";
import { Khala } from "../src/index.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import { listed, readings, type Sample } from "./errors/outputs.ts";
import { asField, type Commit, readHistory } from "./history.ts";
import { printTable } from "./table.ts";

const OTHERS = 1000;
/** More than a briefing has places for rules. Some known errors' insights read as rules, and must not be given there. */
const RULES = 20;

const repositories = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? "", path));
if (repositories.length === 0) {
  console.error("Give one or more git repositories: npm run bench:errors -- ../hono");
  process.exit(1);
}
// It would send the benchmark's insights to a real store.
delete process.env.KHALA_DIR;

/** Shares the known errors' insights and then the others, so that a briefing has only others. Returns the first's ids. */
function fill(project: string, known: readonly Sample[]): Map<Sample, string> {
  const khala = new Khala(project);
  let count = 0;
  const share = ({ title, body, paths }: Commit): string =>
    khala.as(`author-${count++}`).share({ title: asField(title, "title"), body: asField(body, "body"), paths }).id;
  const ids = new Map(known.map((sample) => [sample, share(sample.insight as Commit)]));
  const each = Math.ceil(OTHERS / repositories.length);
  const others = repositories.flatMap((repository) => readHistory(repository).slice(0, each));
  for (const commit of others.slice(0, OTHERS)) share(commit);
  for (let rule = 0; rule < RULES; rule++) share({ title: `Always tidy area ${rule}`, body: "It helps.", paths: [] });
  return ids;
}

/** The ids of the insights that a new session is given after the command. */
function broughtBy({ run }: Sample, hub: Hub, cwd: string, id: string): string[] {
  const caller = { host: "bench", id, cwd };
  hub.handle(caller, { kind: "command", args: "newcomer" });
  const { context = "" } = hub.handle(caller, { kind: "after-tools", read: [], edited: [], commands: [run] });
  for (const kind of ["turn-end", "end"] as const) hub.handle(caller, { kind });
  return Array.from(context.matchAll(/^\[(\w{8})\] /gm), ([, id]) => id as string);
}

const box = new Sandbox();
const hub = new Hub({ longLived: false });
try {
  const read = repositories.flatMap((repository) => readings(repository, box));
  const sets = [
    { name: "Tuned on", lists: ["known.txt", "reworded.txt", "other.txt"] },
    { name: "Written last", lists: ["held-out.txt"] },
  ].map(({ name, lists }, parity) => ({
    name,
    samples: [...lists.flatMap((list) => listed(list, box)), ...read.filter((_, at) => at % 2 === parity)],
  }));
  const known = sets.flatMap(({ samples }) => samples.filter(({ insight }) => insight));
  const project = box.repo();
  const ids = fill(project, known);
  const rows = sets.map(({ name, samples }) => {
    const results = samples.map((sample, at) => {
      const brought = broughtBy(sample, hub, project, `${name}-${at}`);
      const own = ids.get(sample);
      const [isMissed, isWrong] = [own !== undefined && !brought.includes(own), brought.some((id) => id !== own)];
      if (isMissed) console.error(`${name}, missed: ${sample.run.line}`);
      if (isWrong) console.error(`${name}, wrong: ${sample.run.line}`);
      return { isKnown: own !== undefined, isMissed, isWrong };
    });
    const share = (count: number, of: number): string => `${count} of ${of} (${((100 * count) / of).toFixed(1)}%)`;
    const errors = results.filter(({ isKnown }) => isKnown);
    const found = share(errors.filter(({ isMissed }) => !isMissed).length, errors.length);
    return [name, found, share(results.filter(({ isWrong }) => isWrong).length, results.length)];
  });
  printTable(["Set", "Known errors that bring their insight", "Outputs that bring a wrong one"], rows);
} finally {
  await hub.close();
  box.remove();
}
