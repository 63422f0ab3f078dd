import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createAdaptorServer, type HttpBindings, type ServerType } from "@hono/node-server";
import { Hono } from "hono";
import { hasCode, KhalaError, messageOf } from "../errors.ts";
import { locate } from "../git/locate.ts";
import { Khala } from "../library/khala.ts";
import { ownOriginOnly, strictHeaders, tokenOnly } from "./guards.ts";
import { portsFor, rememberPort } from "./ports.ts";
import { apiRoutes } from "./routes.ts";

const ADDRESS = "127.0.0.1";
const FILES = {
  "/": ["index.html", "text/html"],
  "/page.js": ["page.js", "text/javascript"],
  "/page.css": ["page.css", "text/css"],
  "/icon.svg": ["icon.svg", "image/svg+xml"],
} as const;

export interface Dashboard {
  readonly url: string;
  readonly token: string;
  /** Leads to `url`, once. For starting a browser, since every user of a machine can read a process's arguments. */
  readonly singleUseUrl: string;
}

/** Serves the project of the current folder until the process ends. */
export async function serveDashboard(writer: string, port: number | undefined): Promise<Dashboard> {
  const token = randomBytes(24).toString("hex");
  const tickets = new Set([randomBytes(24).toString("hex")]);
  // Paths on the page start at the top of the checkout, wherever the command was typed.
  const khala = new Khala(locate(process.cwd()).checkout);

  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(strictHeaders, ownOriginOnly)
    .use("/api/*", tokenOnly(token))
    .route("/api", apiRoutes(khala, khala.as(writer).name))
    .get("/open/:ticket", (c) => c.redirect(tickets.delete(c.req.param("ticket")) ? `/#token=${token}` : "/"))
    .notFound((c) => c.json({ error: `There is no ${c.req.method} ${c.req.path}.` }, 404));
  for (const [path, [name, type]] of Object.entries(FILES)) {
    // This module is built into dist/chunks.
    const text = readFileSync(join(import.meta.dirname, "../web", name), "utf8");
    app.get(path, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }

  const { place } = khala.project;
  const chosen = await listen(createAdaptorServer({ fetch: app.fetch }), portsFor(place, port));
  rememberPort(place, chosen);
  const origin = `http://${ADDRESS}:${chosen}`;
  return { url: `${origin}/#token=${token}`, token, singleUseUrl: `${origin}/open/${[...tickets]}` };
}

async function listen(server: ServerType, [port, ...others]: readonly number[]): Promise<number> {
  try {
    await once(server.listen(port, ADDRESS), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    if (others.length > 0) return listen(server, others);
    const problem = hasCode(cause, "EADDRINUSE") ? "is already in use" : `cannot be used (${messageOf(cause)})`;
    const message = `Port ${port} ${problem}. Choose another with --port, or --port 0 for any free one.`;
    throw new KhalaError("unavailable", message, { cause });
  }
}
