import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { locate } from "../../src/git/locate.ts";
import { portsFor, rememberPort } from "../../src/web/ports.ts";
import { startDashboard } from "../support/dashboard.ts";
import { PATIENCE, serving } from "./serving.ts";

const READS = ["overview", "insights", "stream", "timeline", "files", "events", "unknown"].concat([
  "needs",
  "conflicts/a",
  "digest",
  "review",
  "writers",
]);
const DRAFT = JSON.stringify({ title: "Let me in", body: "Please." });

test("every API request needs the token", async () => {
  const { call, root, token, url } = await serving();
  expect(url).toMatch(new RegExp(`^http://127\\.0\\.0\\.1:\\d+/#token=${token}$`));
  for (const headers of [{}, { authorization: "Bearer wrong" }] as Record<string, string>[]) {
    for (const path of READS) expect((await call(`/api/${path}?token=${token}`, { headers })).status).toBe(401);
    expect((await call("/api/insights", { headers, body: DRAFT })).status).toBe(401);
    expect((await call("/api/insights/aaaaaaaa/retract", { headers, body: '{"reason":"No."}' })).status).toBe(401);
    expect((await call("/api/insights/aaaaaaaa/promote", { headers, body: "{}" })).status).toBe(401);
  }
  expect((await call("/api/insights")).status).toBe(200);
  expect(existsSync(join(root, ".khala"))).toBe(false);
});

test("each run has a token of its own, which the page's files do not hold", async () => {
  const [one, other] = await Promise.all([serving(), serving()]);
  expect(one.token).not.toBe(other.token);
  for (const path of ["/", "/page.js", "/page.css", "/icon.svg"]) {
    const { status, text, headers } = await one.call(path, { headers: {} });
    expect(status).toBe(200);
    expect(text).not.toContain(one.token);
    expect(headers["content-security-policy"]).toContain("default-src 'none'");
    expect(headers["content-security-policy"]).toContain("frame-ancestors 'none'");
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*/);
  }
  expect((await one.call("/../khala.cjs")).status).toBe(404);
});

test("a foreign Host or Origin is refused, even with the token", async () => {
  const { call, token, port, khala } = await serving();
  const authorization = `Bearer ${token}`;
  const foreign: Record<string, string>[] = [
    { host: `example.com:${port}` },
    { host: `127.0.0.1.example.com:${port}` },
    { origin: "https://example.com" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const header of foreign) {
    const headers = { authorization, ...header };
    expect((await call("/", { headers })).status).toBe(403);
    expect((await call("/api/insights", { headers })).status).toBe(403);
    expect((await call("/api/insights", { headers, body: DRAFT })).status).toBe(403);
    expect((await call("/api/insights/aaaaaaaa/promote", { headers, body: "{}" })).status).toBe(403);
  }
  expect(khala("insights").insights).toEqual([]);
  const own = { authorization, host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect((await call("/api/insights", { headers: own, body: DRAFT })).status).toBe(201);
});

test.skipIf(process.platform !== "linux")("it listens on 127.0.0.1 alone", async () => {
  const { port } = await serving();
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const listening = ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, address, , state]) => state === "0A" && address?.endsWith(suffix));
  expect(listening.map(([, address]) => address)).toEqual([`0100007F${suffix}`]);
});

test("a project asks first for the port that it had, and a second dashboard gets another", async () => {
  const { box, root, port, khala } = await serving();
  const second = await startDashboard(box, root);
  onTestFinished(second.stop);
  expect(second.port).not.toBe(port);

  const place = locate(root);
  expect(portsFor(place, 0)).toEqual([expect.toSatisfy((own) => own > 0), 0]);
  expect(portsFor(locate(root), 0)).toEqual(portsFor(place, 0));
  rememberPort(place, 5427);
  expect([portsFor(place, undefined)[0], existsSync(place.state)]).toEqual([5425, false]);
  khala("join", "auth");
  rememberPort(place, 5427);
  expect(portsFor(place, undefined).slice(0, 3)).toEqual([5427, 5425, 5426]);
});

test("a port in use, a bad port and a bad name get clear errors", async () => {
  const { box, root, port } = await serving();
  const failure = (...args: string[]) => box.khala(root, ["ui", "--no-open", ...args]);
  expect(failure("--port", `${port}`)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: `khala: Port ${port} is already in use. Choose another with --port, or --port 0 for any free one.\n`,
  });
  expect(failure("--port", "70000").stderr).toContain("from 0 to 65535");
  expect(failure("--port", "0", "--as", "a b").stderr).toContain('Try "a-b"');
});

test.skipIf(process.platform === "win32")("the browser is given a link that works once, not the token", async () => {
  const { box, root } = await serving();
  const [browser, record] = [join(box.dir, "browser"), join(box.dir, "opened")];
  box.write(box.dir, { browser: '#!/bin/sh\necho "$1" > "$RECORD"\n', opened: "" });
  chmodSync(browser, 0o755);
  const { token, stop } = await startDashboard(box, root, ["--port", "0"], { BROWSER: browser, RECORD: record });
  onTestFinished(stop);
  await expect.poll(() => readFileSync(record, "utf8"), PATIENCE).toContain("\n");

  const link = readFileSync(record, "utf8").trim();
  const follow = async () => (await fetch(link, { redirect: "manual" })).headers.get("location");
  expect(link).not.toContain(token);
  expect([await follow(), await follow()]).toEqual([`/#token=${token}`, "/"]);
});

test("without a browser it says so and goes on serving", async () => {
  const { box, root } = await serving();
  const { url, stop, errors } = await startDashboard(box, root, ["--port", "0"], { BROWSER: join(box.dir, "none") });
  onTestFinished(stop);
  await expect.poll(errors, PATIENCE).toContain("Open the link yourself.");
  expect((await fetch(url)).status).toBe(200);
});
