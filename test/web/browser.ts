import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished, type TestContext } from "vitest";
import { requireProgram } from "../support/fixture.ts";
import { PATIENCE } from "./serving.ts";

/** One browser for a file's tests. A test fails if its page throws, breaks its own policy or calls another server. */
export function sharedBrowser() {
  let browser: Browser | undefined;
  afterAll(() => browser?.close());
  return async function open(context: TestContext, url: string, options: BrowserContextOptions = {}) {
    browser ??= await chromium.launch({ executablePath: requireProgram(context, "chromium") });
    const profile = await browser.newContext({ locale: "en-US", ...options });
    const faults: string[] = [];
    profile.on("weberror", (error) => faults.push(error.error().message));
    profile.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
    profile.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await profile.close();
      expect(faults).toEqual([]);
    });
    const page = await profile.newPage();
    await page.goto(url);
    return page;
  };
}

export const textOf = (page: Page, selector: string) =>
  expect.poll(async () => (await page.locator(selector).allTextContents()).join("\n"), PATIENCE);

/** The page may shift under the pointer while its panels load, so it points again at each try. */
export const tipOf = (page: Page, name: string) =>
  expect.poll(async () => {
    await page.getByRole("button", { name }).hover();
    return (await page.getByRole("tooltip").allTextContents()).join("\n");
  }, PATIENCE);

export const submit = (page: Page, name: string) => page.getByRole("dialog").getByRole("button", { name }).click();
