// The time from the start of a share to its card being in the page, in a real browser.
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";
import { Khala } from "../src/index.ts";
import { CHROMIUM, startDashboard } from "../test/support/dashboard.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import { largeStore } from "../test/web/large-store.ts";

const ROUNDS = 20;
const SESSIONS = 6;

const box = new Sandbox();
process.on("exit", () => box.remove());
delete process.env.KHALA_DIR;
const browser = await chromium.launch({ executablePath: CHROMIUM });

for (const insights of [100, 10_000]) {
  const root = box.repo(`project-${insights}`);
  box.write(root, largeStore(insights, insights * 10));
  for (let index = 0; index < SESSIONS; index++) box.json(root, "join", `s${index}`);
  const writer = new Khala(root).as("s0");
  const dashboard = await startDashboard(box, root);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(dashboard.url);
    await page.locator(".card").first().waitFor();
    await page.evaluate(() => {
      const seenAt: Record<string, number> = {};
      new MutationObserver(() => {
        seenAt[document.querySelector(".card h3")?.textContent ?? ""] ??= Date.now();
      }).observe(document.body, { childList: true, subtree: true });
      Object.assign(window, { seenAt });
    });
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const [title, startedAt] = [`Round ${round}`, Date.now()];
      writer.share({ title, body: "It is live." });
      let seenAt: number | undefined;
      do seenAt = await setTimeout(400).then(() => page.evaluate(`seenAt["${title}"]`));
      while (seenAt === undefined);
      times.push(seenAt - startedAt);
    }
    times.sort((a, b) => a - b);
    const summary = `median ${times[ROUNDS / 2]} ms, slowest ${times.at(-1)} ms`;
    console.log(`${insights} insights, ${insights * 10} stream lines: ${summary}`);
    await page.close();
  } finally {
    await dashboard.stop();
  }
}
await browser.close();
