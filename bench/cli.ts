import assert from "node:assert/strict";
import { once } from "node:events";
import type { Figures } from "./figures.ts";
import { stop } from "./rpc.ts";
import type { Site } from "./site.ts";
import { CAREFUL, Spawner } from "./spawned.ts";
import type { Cases } from "./timing.ts";

const PLAIN = ["--version", "--help", "insights", "stream", "status", "digest", "review", "overlaps", "auto"];

function commands(site: Site, { run }: Spawner): Cases {
  const { box, corpus, cwd, khala, size } = site;
  const careful = size <= 10_000 && CAREFUL;
  const plain = (line: string): Cases => ({ [line]: { run: () => run(line.split(" ")) } });
  const mine = (): string => khala.as("me").share(corpus.fresh()).id;
  const untilOutput = async (args: string[]): Promise<void> => {
    const child = box.start(cwd, args);
    await Promise.race([once(child.stdout, "data"), once(child, "exit").then(() => assert.fail(`${args} ended`))]);
    await stop(child);
  };
  return {
    ...Object.assign({}, ...PLAIN.map(plain)),
    search: { before: () => corpus.query(), run: (query) => run(["search", query]), ...careful },
    brief: { run: () => run(["brief", "--as", "me"]) },
    "news, none": { run: () => run(["news", "--as", "me"]), ...CAREFUL },
    "news, one": {
      before: () => site.makeNews(),
      run: (id) => assert.ok(run(["news", "--as", "me"]).includes(id)),
      ...CAREFUL,
    },
    log: { before: () => corpus.fresh().title, run: (message) => run(["log", "--as", "me", "--", message]) },
    share: {
      before: () => corpus.fresh(),
      run: ({ title, body }) => run(["share", "--as", "me", "--", title, body]),
      ...CAREFUL,
    },
    retract: { before: mine, run: (id) => run(["retract", id, "It was wrong.", "--as", "me"]) },
    promote: { before: mine, run: (id) => run(["promote", id]) },
    claim: { before: () => khala.as("me").release(), run: () => run(["claim", "jottings", "--as", "me"]) },
    leave: { before: () => khala.join("guest"), run: () => run(["leave", "--as", "guest"]) },
    join: { before: () => khala.as("me").leave(), run: () => run(["join", "me", corpus.query()]), ...careful },
    "watch, to the first line": { run: () => untilOutput(["watch"]) },
    "ui, to the link": { run: () => untilOutput(["ui", "--no-open", "--port", "0", "--as", "user"]) },
    ...plain("sync status"),
  };
}

export async function measureCommands(site: Site, figures: Figures): Promise<void> {
  const spawner = new Spawner(site.box, site.cwd);
  site.khala.join("me", site.corpus.query());
  await spawner.measure(figures, site.label, commands(site, spawner), site.size > 10_000 ? 1 : 3);
  site.khala.as("me").leave();
}
