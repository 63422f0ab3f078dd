import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hosts } from "../../src/hosts/registry.ts";
import { drivers } from "./contract.ts";
import { copies, Stage } from "./stage.ts";

// As with synced dotfiles, or a container that mounts only the host's folder. test/install has the other kinds of damage.
test.for(drivers.map((driver) => [driver.name, driver] as const))(
  "%s takes prompts and runs tools when Khala's own folder is gone",
  async ([, driver]) => {
    const stage = new Stage();
    onTestFinished(() => stage.close());
    const client = await stage.client(driver);
    rmSync(join(stage.box.home, ".local/share/khala"), { recursive: true });
    const file = join(client.cwd, "notes.txt");
    const { output } = await client.run("carry on", {
      steps: [{ read: file }, { edit: file, from: "first", to: "changed" }],
    });
    expect(readFileSync(file, "utf8")).toBe("changed\nsecond\n");
    if (hosts.find(({ name }) => name === driver.host).spawnsHooks)
      expect(copies(output, "Khala is not running")).toBe(1);
  },
);
