// Takes the pictures of the dashboard under docs/, from the demo's data. CHROMIUM names the browser's program.
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { CHROMIUM, startDashboard } from "../test/support/dashboard.ts";
import { ROOT, Sandbox } from "../test/support/sandbox.ts";
import { Stage } from "./demo/stage.ts";
import { play } from "./demo/story.ts";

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

async function takePicture(
  path: string,
  colorScheme: "light" | "dark",
  prepare?: (page: Page) => Promise<void>,
): Promise<void> {
  const viewport = { width: 1280, height: 900 };
  const page = await browser.newPage({ viewport, colorScheme, deviceScaleFactor: 1.5, locale: "en-US" });
  await page.goto(dashboard.url);
  for (const part of [".pill.live", ".card", ".need", ".clash", ".mark .conflict", ".activity li", ".axis span"]) {
    await page.locator(part).first().waitFor();
  }
  await prepare?.(page);
  await page.screenshot({ path: join(ROOT, path), animations: "disabled" });
  await page.close();
  console.log(`Wrote ${path}`);
}

try {
  await takePicture("docs/dashboard.png", "dark");
  await takePicture("docs/dashboard-light.png", "light", async (page) => {
    await page.locator(".opener").first().click();
    await page.locator(".marked").first().waitFor();
  });
} finally {
  await Promise.all([browser.close(), dashboard.stop()]);
}
