import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { drivers } from "./contract.ts";
import { Stage } from "./stage.ts";

test.for(drivers.map((driver) => [driver.name, driver] as const))(
  "%s has a command that would take a sibling's work stopped once, and hears of its own loss",
  { timeout: 400_000 },
  async ([, driver]) => {
    const stage = new Stage();
    onTestFinished(() => stage.close());
    const client = await stage.client(driver);
    const { box } = stage;
    box.json(client.cwd, "join", "scout");
    const content = (name: string) => readFileSync(join(client.cwd, name), "utf8");
    // It needs no write to the index, which Codex's sandbox forbids.
    box.write(client.cwd, { "draft.txt": "scout's draft\n" });
    const clean = { shell: "cd billing && git clean -f .." };
    let whenStopped = "";
    const steps = [
      { shell: "echo 'git clean -f'; git clean -fn" },
      clean,
      () => {
        whenStopped = content("draft.txt");
        return clean;
      },
      { read: join(client.cwd, "notes.txt") },
      { edit: join(client.cwd, "notes.txt"), from: "first", to: "changed" },
      () => {
        box.git(client.cwd, "checkout", "notes.txt");
        return { shell: "echo next" };
      },
    ];
    const { requests } = await client.run(`${driver.command} auth`, { steps });
    const [, mentioned, stopped, repeated, , , next] = requests.map(({ added }) => added);

    expect(stopped).toMatch(/Khala stopped this command[\s\S]*scout[^\n]*draft\.txt/);
    expect(mentioned + repeated).not.toContain("Khala stopped");
    expect(whenStopped).toBe("scout's draft\n");
    expect(() => content("draft.txt")).toThrow("ENOENT");
    expect(stage.khala("recover", "scout").patch).toContain("+scout's draft");
    expect(next).toMatch(/notes\.txt are gone from the disk[\s\S]*khala recover auth/);
  },
);
