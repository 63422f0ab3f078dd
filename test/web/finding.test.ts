import { expect, onTestFinished, test } from "vitest";
import { startDashboard } from "../support/dashboard.ts";
import { sharedBrowser, submit, textOf } from "./browser.ts";
import { largeStore } from "./large-store.ts";
import { PATIENCE, serving } from "./serving.ts";

const open = sharedBrowser();
const DAY_MS = 86_400_000;

test("an insight is found by its path, its id as news prints it, or a session long gone", async (context) => {
  const { url, box, root, khala } = await serving();
  const at = new Date(Date.now() - 45 * DAY_MS).toISOString();
  const old = `### [10:00] veteran — From \`long\` ago\n\nStill true.\n\n<!-- khala {"id":"k3f9x2ab","at":"${at}"} -->\n\n---\n\n`;
  const many = largeStore(2000, 0)[".khala/insights.md"].replace(/topic(\d+)x/g, "the schema in src/db/t$1.ts");
  box.write(root, { ".khala/insights.md": old + many });
  khala("share", "Columns are snake case", "Keep to it.", "--path", "src/db/schema.ts", "--as", "db");
  const page = await open(context, url);

  await page.getByRole("searchbox").fill("src/db/schema.ts");
  await textOf(page, ".card h3").toBe("Columns are snake case");
  await page.getByRole("searchbox").fill("[k3f9x2ab]");
  await textOf(page, ".card h3").toBe("From long ago");
  await textOf(page, ".card h3 code, .card .id").toBe("long\n[k3f9x2ab]");

  await page.getByRole("searchbox").fill("");
  await page.getByLabel("Session", { exact: true }).selectOption("db");
  await textOf(page, ".card h3").toBe("Columns are snake case");
  await page.getByLabel("Session", { exact: true }).selectOption("veteran");
  await textOf(page, ".card h3").toBe("From long ago");
  await page.getByLabel("Session", { exact: true }).selectOption("");
  await page.locator(".card").getByRole("button", { name: "s7", exact: true }).first().click();
  await textOf(page, ".card .name").toMatch(/^(s7\n){29}s7$/);

  for (const field of [page.getByLabel("Session", { exact: true }), page.getByRole("searchbox")]) {
    await page.getByLabel("Session", { exact: true }).selectOption("veteran");
    await textOf(page, ".card h3").toBe("From long ago");
    await field.press("Escape");
    await textOf(page, ".card h3").toContain("Finding");
  }
});

test("the keyboard keeps its place, results start at the top, and a shorter list shows its last page", async (context) => {
  const { url, box, root } = await serving();
  box.write(root, largeStore(61, 200));
  const page = await open(context, url);
  const focused = () =>
    expect.poll(
      () =>
        page.evaluate(
          () => document.activeElement?.ariaLabel ?? document.activeElement?.querySelector("h3")?.textContent,
        ),
      PATIENCE,
    );
  const act = (title: string, name: string) =>
    page.locator(".card", { hasText: title }).getByRole("button", { name, exact: true }).press("Enter");

  await act("Finding 55", "Replace");
  await page.getByLabel("Title").fill("Better");
  await page.keyboard.press("Control+Enter");
  await textOf(page, ".card h3").toMatch(/^Better/);
  await textOf(page, ".card:focus h3").toBe("Finding 56");

  await page.locator(".card").last().scrollIntoViewIfNeeded();
  await page.keyboard.press("/");
  await page.keyboard.type("finding topic40x");
  await textOf(page, ".card h3").toMatch(/^Finding 40\n/);
  const top = (await page.locator(".card").first().boundingBox())?.y ?? -1;
  expect([top > 60, top < 720 - 40]).toEqual([true, true]);
  await page.keyboard.press("Escape");

  const next = page.locator(".insights").getByRole("button", { name: "Next page" });
  await textOf(page, ".card h3").toMatch(/^Better/);
  await next.press("Enter");
  await page.keyboard.press("Enter");
  await textOf(page, ".card h3").toBe("Finding 0");
  await focused().toBe("Next page");

  await act("Finding 0", "Retract");
  await page.getByLabel("Reason").fill("Wrong.");
  await submit(page, "Retract");
  await textOf(page, ".insights .pager").toBe("31–60 of 60");
  await textOf(page, ".insights .notice").toContain("khala restore");
  await textOf(page, ".card:focus h3").toMatch(/^Finding/);
  box.json(root, "share", "One more", "It fills a third page.", "--as", "db");
  await textOf(page, ".insights .pager").toBe("31–60 of 61");
  await textOf(page, ".insights .notice").toBe("");

  box.write(root, largeStore(5, 5));
  await textOf(page, ".card h3").toMatch(/^Finding 4\n/);
  await textOf(page, ".board > .notice").toContain("khala restore");
});

test("a time without a zone is the server's, and the axis follows summer time", async (context) => {
  const { box, root } = await serving();
  const { url, stop } = await startDashboard(box, root, undefined, { TZ: "UTC" });
  onTestFinished(stop);
  const t = new Date(Date.now() - 30 * 60_000 - 1000).toISOString().slice(0, 19);
  box.write(root, { ".khala/stream.jsonl": `${JSON.stringify({ t, s: "db", m: "By hand" })}\n` });
  const page = await open(context, url, { timezoneId: "Europe/Berlin" });
  await textOf(page, ".activity time").toMatch(/^3[01] minutes ago$/);

  // Summer time began there on 29 March. Each label must stand at its own day's midnight.
  const [from, to] = [Date.parse("2026-03-24T12:00Z"), Date.parse("2026-03-31T12:00Z")];
  await page.route("**/api/timeline*", (route) =>
    route.fulfill({ json: { from, to, columns: 40, lanes: [], hidden: 0 } }),
  );
  await textOf(page, ".axis span").toBe("Mar 25\nMar 26\nMar 27\nMar 28\nMar 29\nMar 30");
  const left = await page
    .locator(".axis span")
    .first()
    .evaluate((label) => Number.parseFloat(label.style.left));
  expect(from + (left / 100) * (to - from)).toBeCloseTo(Date.parse("2026-03-25T00:00+01:00"), -5);
});

test("a session that left stays listed, however much the others write", async (context) => {
  const { url, box, root, khala } = await serving();
  khala("join", "early");
  khala("leave", "--as", "early");
  // Its own lines are out of the span.
  box.write(root, largeStore(0, 400));
  const page = await open(context, url);
  await textOf(page, ".label").toMatch(/^early.*gone/);
});

test("pills can be read in light mode, and a phone shows the project's name", async (context) => {
  const { url, box, root } = await serving({ "a.ts": "a\n" });
  for (const name of ["auth", "db"]) {
    const tree = box.worktree(root, name);
    box.json(tree, "join", name);
    box.write(tree, { "a.ts": `${name}\n` });
  }
  const page = await open(context, url, { viewport: { width: 390, height: 800 }, colorScheme: "light" });
  await textOf(page, ".pill, .tag").toBe("Live\n1 conflict\nConflict");
  const contrasts = await page.locator(".pill, .tag, .badge.alarm").evaluateAll((pills) => {
    const canvas = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    const luminance = (...layers: string[]) => {
      for (const layer of layers) {
        canvas.fillStyle = layer;
        canvas.fillRect(0, 0, 1, 1);
      }
      const [r = 0, g = 0, b = 0] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) =>
        v / 255 <= 0.04045 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    return pills.map((pill) => {
      const { color, backgroundColor } = getComputedStyle(pill);
      return luminance(getComputedStyle(document.body).backgroundColor, backgroundColor) / luminance(color);
    });
  });
  expect(Math.min(...contrasts)).toBeGreaterThan(4.5);
  expect(await page.locator("h1").innerText()).toBe("project");
  expect(await page.locator("h1").evaluate((title) => title.scrollWidth - title.clientWidth)).toBe(0);
});
