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
