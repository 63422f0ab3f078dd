import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type Figures, TABLES } from "./figures.ts";
import { idle } from "./hosted.ts";
import { stop } from "./rpc.ts";
import type { Site } from "./site.ts";
import { type Cases, elapsed, emptyScript, peakMegabytes, residentMegabytes, time } from "./timing.ts";

/** All that the page asks for when it opens. */
const FIRST_VIEW = ["overview", "files", "needs", "insights?limit=30", "writers", "stream?limit=50", "timeline"].map(
  (path) => `/api/${path}`,
);

/** What its other views ask for. Each of these reads a file whole. */
const OTHER_VIEWS = ["digest", "review", "writers?all=true", "stream?limit=50&session=past-1"].map(
  (path) => `/api/${path}`,
);

async function firstJson(output: AsyncIterable<Buffer>): Promise<{ url: string; token: string }> {
  let text = "";
  for await (const chunk of output) {
    text += chunk;
    if (text.trimEnd().endsWith("}")) break;
  }
  return JSON.parse(text);
}

export async function measureWeb(site: Site, figures: Figures): Promise<void> {
  const { box, corpus, cwd } = site;
  const script = emptyScript(box);
  const nodeStart = await time({ run: () => execFileSync(process.execPath, [script], { env: box.env }), most: 5 });
  const startedAt = performance.now();
  const child = box.start(cwd, ["ui", "--no-open", "--port", "0", "--as", "user", "--json"]);
  try {
    const { url, token } = await firstJson(child.stdout.iterator({ destroyOnReturn: false }));
    const open = async (path: string, body?: object): Promise<Response> => {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const method = body ? "POST" : "GET";
      const response = await fetch(new URL(path, url), { method, headers, body: JSON.stringify(body) });
      assert.ok(response.ok, `${path} answered ${response.status}`);
      return response;
    };
    const request = async (path: string, body?: object): Promise<string> => (await open(path, body)).text();
    const get = (path: string): Cases => ({ [`GET ${path}`]: { run: () => request(path) } });
    const record = (row: string, ms: number): void => figures.set(TABLES.web, row, site.label, ms);

    // An open page holds this stream, and the server indexes a small store meanwhile.
    const events = ((await open("/api/events")).body as ReadableStream).getReader();
    for (const path of FIRST_VIEW) record(`GET ${path}, the first`, await elapsed(() => request(path)));
    record("From the command to the first view, in Node starts", (performance.now() - startedAt) / nodeStart);
    await idle(site.size);
    record("Memory after the first view, MB", residentMegabytes(child.pid));
    const cases: Cases = {
      ...Object.assign({}, ...["/", ...FIRST_VIEW, ...OTHER_VIEWS].map(get)),
      "GET /api/insights?limit=30&q=…": {
        before: () => encodeURIComponent(corpus.query()),
        run: (query) => request(`/api/insights?limit=30&q=${query}`),
      },
      "GET /api/events, to the first": {
        run: async () => {
          const reader = ((await open("/api/events")).body as ReadableStream).getReader();
          await reader.read();
          await reader.cancel();
        },
      },
      "POST /api/insights": { before: () => corpus.fresh(), run: (draft) => request("/api/insights", draft), most: 10 },
      "POST /api/insights/ID/retract": {
        before: () => site.makeNews(),
        run: (id) => request(`/api/insights/${id}/retract`, { reason: "It was wrong." }),
        most: 5,
      },
    };
    for (const [row, route] of Object.entries(cases)) record(row, await time({ most: 30, ...route }));
    figures.set(TABLES.memory, "ui, after every view", site.label, peakMegabytes(child.pid));
    await events.cancel();
  } finally {
    await stop(child);
  }
}
