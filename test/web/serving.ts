import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { startDashboard } from "../support/dashboard.ts";
import { sandbox } from "../support/fixture.ts";

export const PATIENCE = { timeout: 90_000 };

/** A new project with its dashboard running. */
export async function serving(files?: Record<string, string>) {
  const box = sandbox();
  const root = box.repo("project", files);
  const dashboard = await startDashboard(box, root);
  onTestFinished(dashboard.stop);

  /** Not `fetch`, which will not send a Host of our choosing. */
  async function call(path: string, options: { headers?: Record<string, string>; body?: string } = {}) {
    const headers = options.headers ?? { authorization: `Bearer ${dashboard.token}` };
    const method = options.body === undefined ? "GET" : "POST";
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ host: "127.0.0.1", port: dashboard.port, path, method, headers, agent: false }, resolve)
        .on("error", reject)
        .end(options.body);
    });
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }
  const get = async (path: string) => JSON.parse((await call(`/api/${path}`)).text);
  const khala = (...args: string[]) => box.json(root, ...args);
  return { ...dashboard, box, root, call, get, khala };
}

/** Both files as a long-running project would have them: an entry a second, up to now. */
export function largeStore(insights: number, lines: number) {
  const id = (prefix: string, index: number) => prefix + index.toString(36).padStart(7, "0");
  const at = (back: number) => new Date(Date.now() - back * 1000).toISOString();
  const blocks = Array.from({ length: insights }, (_, index) => {
    const meta = JSON.stringify({ id: id("i", index), at: at(insights - index) });
    return `### [10:00] s${index % 12} — Finding ${index}\n\nAbout topic${index}x.\n\n<!-- khala ${meta} -->\n\n---\n`;
  });
  const stream = Array.from({ length: lines }, (_, index) => {
    const time = at(lines - index);
    return `${JSON.stringify({ t: time.slice(0, 16), s: `s${index % 12}`, m: `Step ${index}`, id: id("m", index), at: time })}\n`;
  });
  return { ".khala/insights.md": blocks.join("\n"), ".khala/stream.jsonl": stream.join("") };
}
