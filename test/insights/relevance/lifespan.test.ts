import { describe, expect, test } from "vitest";
import { hasPassed, ruleStrength } from "../../../src/insights/relevance/lifespan.ts";
import { project } from "../../support/agents.ts";

const DAY_MS = 24 * 60 * 60_000;
const aged = (text, days) => ({ title: text, body: "", paths: [], writtenAt: Date.now() - days * DAY_MS });

test.each([
  ["CI is down until noon", 1],
  ["Staging is down", 1],
  ["Do not push until 3pm", 1],
  ["The registry is slow right now", 1],
  ["Deploys are frozen until tomorrow", 2],
  ["Deploys are frozen until Friday", 8],
])("%j passes after %i days, and is no rule", (text, days) => {
  expect([hasPassed(aged(text, days - 0.1)), hasPassed(aged(text, days + 0.1))]).toEqual([false, true]);
  expect(ruleStrength(aged(text, 0))).toBe(0);
});

test.each([
  "When CI is down, run the checks by hand",
  "ECONNREFUSED on port 5433 means the test container is down.",
  "The cache is cold until 9am every day",
  "Latency is down by half with the index",
  "Poll until the job ends",
])("%j does not pass", (text) => expect(hasPassed(aged(text, 400))).toBe(false));

describe.for(["auth", "auth fix the checkout page and get CI green"])("a briefing for %j of 500 insights", (args) => {
  test("has the lasting rules, and not an outage of 18 days ago", () => {
    const { byHand, agent } = project();
    const block = (title, body, days, paths = []) => {
      const meta = JSON.stringify({ at: new Date(Date.now() - days * DAY_MS), paths });
      return `### [09:00] old — ${title}\n\n${body}\n\n<!-- khala ${meta} -->\n\n---\n\n`;
    };
    const chatter = (n) =>
      block(`Checkout page part ${n} was tidied`, "It reads better. ".repeat(8), 30 - n / 42, [`web/p${n % 90}.ts`]);
    byHand(block("Money is always in whole cents", "Floats lose pennies.", 90));
    byHand(block("Migrations", "Never edit one that has been merged.", 80, ["db/migrations"]));
    byHand(Array.from({ length: 495 }, (_, n) => chatter(n)).join(""));
    byHand(block("CI is down until noon", "The runners are being replaced.", 18));
    byHand(chatter(495) + block("CI is slow this morning", "Expect a queue.", 0.1));

    const { context } = agent(args).joined;
    expect(context).toContain("Floats lose pennies.");
    expect(context).toContain('"Migrations"');
    expect(context).toContain("CI is slow this morning");
    expect(context).not.toContain("CI is down");
  });
});
