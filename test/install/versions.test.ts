import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine, snapshot } from "./machine.ts";

/** A program that tells its version and, like the real clients, leaves a file in its home folder. */
function program(box, name, version) {
  writeFileSync(join(box.env.PATH, name), `#!/bin/sh\n: > "$HOME/.litter"\necho '${version}'\n`, { mode: 0o755 });
}

const checksOf = (box, status) =>
  JSON.parse(box.khala(box.folder("project"), ["doctor", "--json"]).stdout)
    .checks.filter((check) => check.status === status)
    .map(({ message, fix }) => `${message} ${fix}`);

test.for([
  ["claude", "2.1.99 (Claude Code)", "2.1.157 (Claude Code)"],
  ["codex", "codex-cli 0.140.0", "codex-cli 0.149.0"],
  ["gemini", "0.9.0", "0.100.0-preview.1"],
  ["opencode", "0.15.31", "opencode v2.2.5"],
])("%s is refused untouched as %j, and installed as %j", ([host, old, recent]) => {
  const { box, home } = machine();
  program(box, host, old);
  const { status, stderr } = box.khala(home, ["install"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/is too old: Khala needs [\d.]+ or newer/)]);
  expect(Object.keys(snapshot(home)).filter((path) => !path.startsWith(".local"))).toEqual([]);

  program(box, host, recent);
  expect(box.khala(home, ["install"])).toMatchObject({ status: 0, stdout: expect.stringContaining("khala auto on") });
  expect(checksOf(box, "fail")).toEqual([]);
  program(box, host, old);
  expect(checksOf(box, "fail")).toEqual([expect.stringContaining("too old")]);
});

test("doctor warns of a git that is missing or too old, and of a client whose version it cannot learn", () => {
  const { box, home } = machine();
  box.json(home, "install", "claude");
  expect(checksOf(box, "warn").join("\n")).toMatch(/Cannot tell the version of Claude Code.*git is not on the PATH/s);
  writeFileSync(
    join(box.env.PATH, "git"),
    '#!/bin/sh\ncase "$*" in *version) echo git version 2.34.1;; *) exit 128;; esac',
    {
      mode: 0o755,
    },
  );
  expect(checksOf(box, "warn").join("\n")).toMatch(/git 2\.34.*2\.39/);
});
