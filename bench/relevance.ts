// Scores briefings on real git histories: npm run bench:relevance -- [--skip COMMITS] REPOSITORY...
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Khala } from "../src/index.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import { asField, type Commit, readHistory } from "./history.ts";
import { printTable } from "./table.ts";

const TASKS = 60;
const INSIGHTS = 1000;
const PLACES = 20;
const MOST_SHARED = 0.03;

/** The insights in the order that a task would be given them. */
type Order = (task: string) => readonly Commit[];

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Textbook BM25 on the title and body, with nothing of Khala's in it. */
function bm25(insights: Commit[]): Order {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const docs = insights.map((insight) => ({ insight, words: wordsOf(`${insight.title} ${insight.body}`) }));
  const usualLength = mean(docs.map(({ words }) => words.length));
  return (task) => {
    const scored = docs.map((doc) => ({ ...doc, score: 0 }));
    for (const term of new Set(wordsOf(task))) {
      const having = scored.filter(({ words }) => words.includes(term));
      const rarity = Math.log(1 + (docs.length - having.length + 0.5) / (having.length + 0.5));
      for (const doc of having) {
        const count = doc.words.filter((word) => word === term).length;
        doc.score += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * doc.words.length) / usualLength));
      }
    }
    return scored.sort((a, b) => b.score - a.score).map(({ insight }) => insight);
  };
}

/** Shares the insights in an empty project, and has a new session join it for each task. */
function briefing(insights: Commit[], project: string): Order {
  const khala = new Khala(project);
  const commits = new Map<string, Commit>();
  for (const [at, commit] of insights.toReversed().entries()) {
    // Under one name, a commit that repeats another would be taken for a retry.
    const draft = { title: asField(commit.title, "title"), body: asField(commit.body, "body"), paths: commit.paths };
    commits.set(khala.as(`author-${at}`).share(draft).id, commit);
  }
  return (task) => {
    const report = khala.join("reader", task);
    khala.as(report.session).leave();
    return report.insights.map(({ id }) => commits.get(id) as Commit);
  };
}

function scoresOf(repository: string, skip: number, box: Sandbox): { tasks: number; scores: number[] } {
  const history = readHistory(repository).slice(skip);
  const insights = history.slice(TASKS, TASKS + INSIGHTS);
  const touching = (path: string): Commit[] => insights.filter(({ paths }) => paths.includes(path));
  const telling = (commits: Commit[]): Commit[] => (commits.length <= MOST_SHARED * insights.length ? commits : []);
  const tasks = history
    .slice(0, TASKS)
    .map(({ title, paths }) => ({ title, relevant: new Set(paths.map(touching).flatMap(telling)) }))
    .filter(({ relevant }) => relevant.size > 0);
  if (tasks.length === 0) throw new Error(`${repository} has no task with a relevant insight. Give a longer history.`);

  const scores = [() => insights, bm25(insights), briefing(insights, box.repo())].map((order: Order) =>
    mean(
      tasks.map(({ title, relevant }) => {
        const shown = order(title).slice(0, PLACES);
        return shown.filter((insight) => relevant.has(insight)).length / Math.min(PLACES, relevant.size);
      }),
    ),
  );
  return { tasks: tasks.length, scores };
}

const { values, positionals: repositories } = parseArgs({
  options: { skip: { type: "string", default: "0" } },
  allowPositionals: true,
});
if (repositories.length === 0) {
  console.error("Give one or more git repositories: npm run bench:relevance -- ../hono");
  process.exit(1);
}
// It would send the benchmark's insights to a real store.
delete process.env.KHALA_DIR;

const results = repositories.map((repository) => {
  const box = new Sandbox();
  try {
    return { repository, ...scoresOf(resolve(process.env.INIT_CWD ?? "", repository), Number(values.skip), box) };
  } finally {
    box.remove();
  }
});
const fixed = (scores: number[]): string[] => scores.map((score) => score.toFixed(2));
const means = [0, 1, 2].map((column) => mean(results.map(({ scores }) => scores[column] as number)));
printTable(
  ["Repository", "Tasks", "Newest first", "BM25", "Khala"],
  [
    ...results.map(({ repository, tasks, scores }) => [repository, `${tasks}`, ...fixed(scores)]),
    ["Mean", "", ...fixed(means)],
  ],
);
