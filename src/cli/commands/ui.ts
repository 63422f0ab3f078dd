import { spawn } from "node:child_process";
import open from "open";
import { messageOf } from "../../errors.ts";
import { command } from "../command.ts";
import { loginName } from "../identity.ts";
import { wholeNumber } from "../numbers.ts";
import { color, output, warn } from "../output.ts";

async function openBrowser(url: string): Promise<void> {
  const { BROWSER } = process.env;
  const failed = (error: unknown): void =>
    warn(`Could not start a browser (${messageOf(error)}). Open the link yourself.`);
  try {
    const browser = BROWSER ? spawn(BROWSER, [url], { stdio: "ignore", detached: true }) : await open(url);
    browser.on("error", failed).unref();
  } catch (error) {
    failed(error);
  }
}

export const uiCommands = [
  command("ui", "open the live dashboard in a browser", ["ui", "ui --port 8080 --no-open"])
    .option("--port <number>", "0 picks a free one (default: 5425, or a free one)", wholeNumber(0, 65_535))
    .option("--no-open", "only print the link")
    .option("--as <name>", "the name that the page writes under (default: your login name)")
    .action(async (options) => {
      const { serveDashboard } = await import("../../web/server.ts");
      const { url, token, singleUseUrl } = await serveDashboard(options.as ?? loginName(), options.port);
      const advice = color.dim("Whoever has this link can write to your sessions. Ctrl-C ends it.");
      output(options, { url, token }, () => `The dashboard is at ${color.cyan(url)}\n${advice}`);
      if (options.open) await openBrowser(singleUseUrl);
    }),
];
