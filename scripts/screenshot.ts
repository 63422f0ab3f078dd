// Takes the pictures of the dashboard under docs/, from the demo's data. CHROMIUM names the browser's program.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { CHROMIUM, startDashboard } from "../test/support/dashboard.ts";
import { ROOT, Sandbox } from "../test/support/sandbox.ts";
import { Stage } from "./demo/stage.ts";
import { play } from "./demo/story.ts";

const PICTURES = [
  ["dark", "docs/dashboard.png"],
  ["light", "docs/dashboard-light.png"],
] as const;
const STEP_MS = 100_000;

const box = new Sandbox();
process.on("exit", () => box.remove());
box.env.NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, "demo/clock.cjs"))}`;
let behind = 29 * STEP_MS;
const pause = async (): Promise<void> => {
  behind = Math.max(0, behind - STEP_MS);
  box.env.CLOCK_BEHIND_MS = `${behind}`;
};
const stage = new Stage(box, { print: () => {}, pause });
await play(stage);
delete box.env.NODE_OPTIONS;

const browser = await chromium.launch({ executablePath: CHROMIUM });
const dashboard = await startDashboard(box, stage.root);
try {
  for (const [colorScheme, path] of PICTURES) {
    const viewport = { width: 1280, height: 820 };
    const page = await browser.newPage({ viewport, colorScheme, deviceScaleFactor: 1.5, locale: "en-US" });
    await page.goto(dashboard.url);
    for (const part of [".live", ".card", ".clash", ".mark .conflict", ".activity li", ".axis span"]) {
      await page.locator(part).first().waitFor();
    }
    await page.screenshot({ path: join(ROOT, path), animations: "disabled" });
    console.log(`Wrote ${path}`);
  }
} finally {
  await Promise.all([browser.close(), dashboard.stop()]);
}
