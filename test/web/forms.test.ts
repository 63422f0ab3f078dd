import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startDashboard } from "../support/dashboard.ts";
import { sharedBrowser, submit, textOf } from "./browser.ts";
import { serving } from "./serving.ts";

const open = sharedBrowser();

test("a send is confirmed, with any secret removed, and the steps for joining stay until a session joins", async (context) => {
  const { url, khala } = await serving();
  const page = await open(context, url);
  await textOf(page, "main").toContain("/khala auth");
  await page.keyboard.press("a");
  await page.getByLabel("Title").fill("The new key");
  await page.getByLabel("Details").fill("x".repeat(601));
  await submit(page, "Announce");
  await textOf(page, "dialog [role=alert]").toMatch(/^The field "Details" is 601 characters long/);
  await page.getByLabel("Details").fill(`Use ghp_${"a1B2c3D4e5F6".repeat(3)}`);
  await submit(page, "Announce");
  await textOf(page, ".toast").toMatch(/^Announced as \[\w{8}\]\. A secret was removed/);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("ghp_");

  await textOf(page, ".card h3").toBe("The new key");
  await textOf(page, ".welcome").toContain("/khala auth");
  khala("join", "auth");
  await textOf(page, ".welcome").toBe("");
});

test("a draft outlasts Esc and a restart, until it is discarded", async (context) => {
  const { url, port, stop, box, root } = await serving();
  const page = await open(context, url);
  await textOf(page, "main").toContain("/khala auth");
  await page.keyboard.press("a");
  await page.getByLabel("Title").fill("Half a thought");
  await page.keyboard.press("Escape");
  await textOf(page, ".draft").toContain("Half a thought");
  await page.keyboard.press("a");
  expect(await page.getByLabel("Title").inputValue()).toBe("Half a thought");

  await stop();
  const again = await startDashboard(box, root, ["--port", `${port}`, "--no-open"]);
  onTestFinished(again.stop);
  const tab = await page.context().newPage();
  await tab.goto(again.url);
  await tab.getByRole("button", { name: "Continue" }).click();
  expect(await tab.getByLabel("Title").inputValue()).toBe("Half a thought");
  await submit(tab, "Discard");
  await textOf(tab, "dialog, .draft").toBe("");
});

test("a refused replacement keeps the focus, and stays a replacement", async (context) => {
  const { url, khala } = await serving();
  const { id } = khala("share", "Cents", "As numbers.", "--as", "auth");
  const page = await open(context, url);
  await page.getByRole("button", { name: "Replace", exact: true }).click();
  await page.getByLabel("Title").fill("x".repeat(101));
  await submit(page, "Replace");
  await page.locator("#title:focus").waitFor();
  await page.getByLabel("Title").blur();
  await page.keyboard.press("a");
  await page.getByLabel("Title").fill("BigInt cents");
  await submit(page, "Replace");
  await textOf(page, ".card h3").toBe("BigInt cents");
  expect(khala("insights").insights).toMatchObject([{ replaces: [id] }]);
});

test.skipIf(process.platform === "win32")(
  "a suspended or stopped server and a mangled link are said plainly",
  async (context) => {
    const { url, pid, stop } = await serving();
    const page = await open(context, url);
    await textOf(page, "output").toBe("Live");
    process.kill(pid, "SIGSTOP");
    try {
      await textOf(page, ".stale").toMatch(/This page is stale.*fg.*khala ui/);
      await textOf(page, "output").not.toBe("Live");
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await textOf(page, "output, .stale").toBe("Live");

    const tab = await page.context().newPage();
    await tab.goto(`${url})`);
    await textOf(tab, "main").toMatch(/needs a fresh link.*stale.*khala ui/);
    await stop();
    await textOf(page, ".stale").toContain("This page is stale");
  },
);

test("doubtful insights are withdrawn, and others promoted, from the review", async (context) => {
  const { url, khala, root } = await serving({ "old.ts": "a\n", "AGENTS.md": "# Rules\n" });
  khala("share", "The parser is slow", "Cache it.", "--path", "old.ts", "--as", "auth");
  khala("share", "Never round cents", "Use integers.", "--as", "db");
  rmSync(join(root, "old.ts"));
  const page = await open(context, url);
  await page.getByRole("button", { name: "Review" }).click();
  await textOf(page, ".in-doubt .card").toMatch(/^The parser is slow.*file gone: old.ts/);

  await page.locator(".in-doubt").getByRole("button", { name: "Withdraw" }).click();
  await submit(page, "Retract");
  await textOf(page, ".in-doubt").toContain("No insight is in doubt");
  expect(khala("insights", "--all").insights.at(-1).body).toMatch(/^Withdrawn in a review: file gone/);

  await page.locator(".worth-keeping").getByRole("button", { name: "Promote" }).click();
  await submit(page, "Promote");
  await textOf(page, ".toast").toMatch(/^Added to .*AGENTS.md/);
  expect(readFileSync(join(root, "AGENTS.md"), "utf8")).toContain("Never round cents");
  await textOf(page, ".worth-keeping").toBe("");
});

test("a digest or a review that is left open follows the project", async (context) => {
  const { url, khala, root } = await serving({ "old.ts": "a\n" });
  const page = await open(context, url);
  await page.getByRole("button", { name: "Digest" }).click();
  await textOf(page, ".digest .nothing").toBe("No session in this period.");
  khala("share", "The parser is slow", "Cache it.", "--path", "old.ts", "--as", "auth");
  await textOf(page, ".digest .card").toContain("The parser is slow");

  await page.getByRole("button", { name: "Review" }).click();
  await textOf(page, ".in-doubt .nothing").toBe("No insight is in doubt.");
  rmSync(join(root, "old.ts"));
  await textOf(page, ".in-doubt .card").toContain("file gone: old.ts");
});
