import assert from "node:assert/strict";
import { Khala } from "../src/index.ts";
import { type Figures, TABLES } from "./figures.ts";
import type { Site } from "./site.ts";
import { type Cases, time } from "./timing.ts";

export async function measureLibrary(site: Site, figures: Figures): Promise<void> {
  const { corpus, cwd, khala } = site;
  const me = khala.as(khala.join("me", corpus.query()).session);
  const cases: Cases = {
    "new Khala": { run: () => new Khala(cwd) },
    "search, the first": { before: () => corpus.query(), run: (query) => new Khala(cwd).search(query) },
    "search, repeated": { before: () => corpus.query(), run: (query) => khala.search(query), least: 40 },
    insights: { run: () => khala.insights() },
    stream: { run: () => khala.stream() },
    sessions: { run: () => khala.sessions() },
    overlaps: { run: () => khala.overlaps() },
    claims: { run: () => khala.claims() },
    "join, then leave": { run: () => khala.as(khala.join("guest", corpus.query()).session).leave(), most: 5 },
    brief: { run: () => me.brief(), most: 10 },
    "news, none": { run: () => assert.equal(me.news().text, "") },
    "news, one": { before: () => site.makeNews(), run: (id) => assert.equal(me.news().insights[0]?.id, id), most: 10 },
    log: { before: () => corpus.fresh().title, run: (message) => me.log(message), most: 50 },
    share: { before: () => corpus.fresh(), run: (insight) => me.share(insight), most: 10 },
    retract: { before: () => me.share(corpus.fresh()).id, run: (id) => me.retract(id, "It was wrong."), most: 5 },
    "claim, then release": {
      run: () => me.release(me.claim(["jottings"]).claims.map(({ pattern }) => pattern)),
      most: 10,
    },
  };
  for (const [row, call] of Object.entries(cases)) figures.set(TABLES.library, row, site.label, await time(call));
  me.leave();
}
