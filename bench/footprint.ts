import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";
import { Hosted, idle, withServer } from "./hosted.ts";
import { stop } from "./rpc.ts";
import { NOTES, withSite } from "./site.ts";
import { elapsed, residentMegabytes, timeBesideNode } from "./timing.ts";

const SIZE = 1000;
const CALLS = 100_000;
const STRETCH = 20_000;

/** How soon a server is ready, and what memory it takes. */
export function measureFootprint(corpus: Corpus, figures: Figures): Promise<void> {
  const record = (row: string, value: number): void => figures.set(TABLES.footprint, row, "1,000 insights", value);
  return withSite(corpus, SIZE, async (site) => {
    let last: Hosted | undefined;
    const stopLast = async (): Promise<void> => last && stop(last.rpc.child);
    const start = async (): Promise<void> => {
      last = await Hosted.start(site);
    };
    const ready = await timeBesideNode(site.box, { before: stopLast, run: start, least: 11 }).finally(stopLast);
    record("ready, ms", ready.ms);
    record("ready, Node starts", ready.starts);

    await withServer(site, async (server) => {
      const resident = (): number => residentMegabytes(server.rpc.child.pid);
      record("resident before joining, MB", resident());
      await server.command(`me ${corpus.query()}`);
      await idle(SIZE);
      await server.tool("recall", { query: corpus.query() });
      await server.tool("share", corpus.fresh());
      record("resident, MB", resident());
    });
  });
}

/** Whether a server grows or slows with use. */
export function measureEndurance(corpus: Corpus, figures: Figures): Promise<void> {
  return withSite(corpus, SIZE, async (site) => {
    await withServer(site, async (server) => {
      await server.command(`me ${corpus.query()}`);
      const step = async (call: number): Promise<string> => {
        if (call % 1000 === 1) site.makeNews();
        if (call % 50 === 49) return server.hook("Stop");
        if (call % 50 === 0) return server.hook("UserPromptSubmit", { prompt: corpus.message(call / 50) });
        return server.afterTool("Read", NOTES[call % NOTES.length] as string);
      };
      for (let done = 0; done < CALLS; done += STRETCH) {
        const ms = await elapsed(async () => {
          for (let call = done; call < done + STRETCH; call++) await step(call);
        });
        const column = (done + STRETCH).toLocaleString("en");
        figures.set(TABLES.endurance, "resident, MB", column, residentMegabytes(server.rpc.child.pid));
        figures.set(TABLES.endurance, "mean call, ms", column, ms / STRETCH);
      }
    });
  });
}
