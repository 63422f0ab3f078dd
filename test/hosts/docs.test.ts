import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hosts } from "../../src/hosts/registry.ts";
import { BIN, ROOT } from "../support/sandbox.ts";
import { drivers, GAPS } from "./contract.ts";
import { bodyOf, Stage } from "./stage.ts";

const page = readFileSync(join(ROOT, "docs/hosts.md"), "utf8");

test("every host is under the contract, and the table gives exactly the gaps that the contract allows", () => {
  expect([...new Set(drivers.map(({ host }) => host))]).toEqual(hosts.map(({ name }) => name));
  const rows = page.split("\n").map((line) => line.split("|").slice(2, -1));
  const listed = rows.flatMap((cells) =>
    cells.flatMap((cell, column) => (cell.startsWith(" no: ") ? [`${drivers[column].name} ${cell.trim()}`] : [])),
  );
  const allowed = Object.values(GAPS).flatMap((gap) => Object.entries(gap).map(([host, why]) => `${host} no: ${why}`));
  expect(listed.sort()).toEqual(allowed.sort());
});

test("the commands for AGENTS.md work as written", () => {
  const stage = new Stage();
  onTestFinished(() => stage.close());
  const [joins, reads, shares, leaves] = Array.from(page.matchAll(/^- Run `khala (.*?)`/gm), ([, words]) => () => {
    const options = { cwd: stage.main, env: stage.box.env, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("sh", ["-c", `"$0" "$1" ${words}`, process.execPath, BIN], options);
  });
  expect(joins()).toContain('This session is "NAME"');
  stage.share("Ports moved");
  expect(reads()).toContain(bodyOf("Ports moved"));
  shares();
  expect(stage.khala("insights").insights.at(-1)).toMatchObject({ session: "NAME", title: "TITLE" });
  expect(stage.live()).toEqual(["NAME active"]);
  leaves();
  expect(stage.live()).toEqual([]);
});
