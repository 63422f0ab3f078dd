import { describe, expect, onTestFinished, test } from "vitest";
import { requireProgram } from "../support/fixture.ts";
import { drivers, GAPS } from "./contract.ts";
import { bodyOf, copies, Stage } from "./stage.ts";

// What only a client's own interface shows or can do.
describe.for(drivers.map((driver) => [driver.name, driver] as const))("%s in a terminal", ([host, driver]) => {
  test("stays out until joined, tells the user of news, and outlasts compaction and a fresh start", async (context) => {
    const tmux = requireProgram(context, "tmux");
    const stage = new Stage();
    onTestFinished(() => stage.close());
    stage.share("Seeds run first");
    const terminal = await (await stage.client(driver)).open(tmux);
    const firstRequest = async (prompt: string) => (await terminal.run(prompt)).requests[0];
    const live = () => expect.poll(() => stage.live(), { timeout: 30_000 });

    const outside = await terminal.run("before joining", { steps: [{ shell: "echo one" }] });
    expect(outside.requests[1].text).not.toMatch(/Seeds run first|This session is/);
    expect(stage.live()).toEqual([]);

    expect((await firstRequest(`${driver.command} auth`)).added).toContain(bodyOf("Seeds run first"));
    await live().toEqual(["auth idle"]);
    expect((await firstRequest("nothing new")).added).not.toMatch(/khala-reports|Khala/);

    stage.share("Ports moved");
    const notice = terminal.shows("Khala: scout discovered Ports moved");
    const [informed] = await Promise.all([firstRequest("some news"), notice]);
    expect(copies(informed.text, bodyOf("Ports moved"))).toBe(1);
    expect(informed.text).not.toContain("scout discovered");

    await terminal.run("a long step", { steps: [{ shell: "seq 1 500" }] });
    await terminal.command(driver.terminal.compact);
    const { added } = await firstRequest("after compaction");
    expect(added).toMatch(/fresh briefing[\s\S]*Body of Seeds run first/);
    const briefings = copies((await firstRequest("and on")).text, "fresh briefing");
    expect(briefings).toBe(1);

    await terminal.command(driver.terminal.clear);
    const { text } = await firstRequest("after starting afresh");
    expect(text).not.toContain("after compaction");
    expect(/This session is "auth"[\s\S]*Body of Ports moved/.test(text), GAPS.clear[host]).toBe(!GAPS.clear[host]);
    await live().toEqual(["auth idle"]);

    await terminal.close();
    await live().toEqual([]);
  }, 400_000);
});
