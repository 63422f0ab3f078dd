import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Step } from "../support/clients/model.ts";
import { drivers } from "./contract.ts";
import { Stage } from "./stage.ts";

const OWN = "The conflict with scout is yours to settle";
const MARKED = "<<<<<<< auth\nours\n||||||| base\nfirst\n=======\ntheirs\n>>>>>>> scout";

test.for(drivers.map((driver) => [driver.host, driver] as const))(
  "%s sees a sibling's work, resolves the conflict from its worktree, and the resolution lands",
  { timeout: 300_000 },
  async ([host, driver]) => {
    const stage = new Stage();
    onTestFinished(() => stage.close());
    const { box, main } = stage;
    const client = await stage.client(driver);
    const theirs = box.worktree(main, "scouting");
    box.json(theirs, "join", "scout", "Rework the first line");
    box.write(theirs, { "contested.txt": "theirs\nsecond\n" });
    stage.khala("overlaps");
    const [own, copy] = [client.cwd, join(client.cwd, ".khala-resolve/merged")].map((each) =>
      join(each, "contested.txt"),
    );

    const steps: Record<string, Step> = {
      read: { read: own },
      edit: { edit: own, from: "first", to: "ours" },
      // The test does not wait for the check in the background.
      changes: () => {
        stage.khala("overlaps");
        return { khala: "changes", input: { session: "scout" } };
      },
      resolve: { khala: "resolve", input: {} },
      tooEarly: { khala: "resolve", input: { done: true } },
      readCopy: { read: copy },
      settle: { edit: copy, from: MARKED, to: "ours and theirs" },
      test: { shell: "git -C .khala-resolve/merged status --short" },
      add: { shell: "touch .khala-resolve/merged/glue.txt" },
      done: { khala: "resolve", input: { done: true } },
    };
    const { requests } = await client.run(`${driver.command} auth`, { steps: Object.values(steps) });
    // One client passes a tool's answer on as JSON.
    const after = Object.fromEntries(
      Object.keys(steps).map((name, index) => [name, requests[index + 1].added.replaceAll("\\n", "\n")]),
    );

    expect(after.read).toContain(
      'scout (branch scouting; task: "Rework the first line") is changing line 1 of contested.txt',
    );
    expect(after.edit + after.changes).toContain("scout has there:\n> theirs");
    expect(after.edit + after.changes).toContain(OWN);
    expect(after.changes).toContain("> -first\n> +theirs");
    expect(after.resolve).toContain("> <<<<<<< auth");
    expect(after.tooEarly).toContain("Conflict markers remain");
    expect(after.readCopy).toContain(">>>>>>> scout");
    expect(after.test).toContain("M contested.txt");
    expect(after.done).toContain("Recorded the resolution of contested.txt, glue.txt");
    expect([readFileSync(own, "utf8"), existsSync(copy)]).toEqual(["ours\nsecond\n", false]);
    expect(box.json(theirs, "news", "--as", "scout").text).toContain(
      "The conflict with auth in contested.txt is resolved",
    );

    for (const checkout of [client.cwd, theirs]) box.git(checkout, "commit", "-qam", "Work");
    box.git(main, "merge", "scouting");
    expect(stage.khala("merge", `on-${host}`)).toMatchObject({
      resolved: ["contested.txt", "glue.txt"],
      conflicts: [],
    });
    expect(readFileSync(join(main, "contested.txt"), "utf8")).toBe("ours and theirs\nsecond\n");
  },
);
