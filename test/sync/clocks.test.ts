import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newTeam, syncEach } from "./fixture.ts";
import { until } from "./nats.ts";

/** Moves the clock of every process that the machine starts from now on. */
function setClock(machine, hours) {
  const file = join(machine.box.dir, "clock.cjs");
  const source = `
    const Real = Date, now = () => Real.now() + ${hours * 3_600_000};
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length ? given : [now()])); }
      static now = now;
    };`;
  writeFileSync(file, source);
  machine.box.env.NODE_OPTIONS = `--require ${JSON.stringify(file)}`;
}

const minutesLeft = (machine, hours = 0) =>
  machine
    .json("status")
    .claims.map(({ until }) => Math.round((Date.parse(until) - Date.now()) / 60_000 / 5) * 5 - hours * 60);

test.for([-3, 3, -72])(
  "a claim from a clock that is off by %i hours lasts as long as was meant",
  async (hours, context) => {
    const team = newTeam(context);
    const { a, b } = team.pair((await team.server()).url);
    setClock(a, hours);
    a.json("claim", "src/**", "--as", "auth");
    a.json("claim", "lapsed/**", "--as", "auth", "--minutes", "0.001");
    b.json("claim", "docs/**", "--as", "docs");
    // Never connected at the same time, so no announcement is heard.
    syncEach(a, b, a);
    expect([minutesLeft(b), minutesLeft(a, hours)]).toEqual([
      [60, 60],
      [60, 60],
    ]);
    expect(b.khala("claim", "src/auth.ts", "--as", "docs").stderr).toContain("auth@");
  },
);

test("a live session's claim holds, and its machine's clock is followed when it is set right", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  await b.run();
  setClock(a, -3);
  const slow = await a.session("auth");
  await slow.call("claim", { paths: ["src/**"] });
  await until(() => minutesLeft(b).join() === "60");
  await slow.close();

  setClock(a, 0);
  await (await a.session("billing")).call("claim", { paths: ["docs/**"] });
  await until(() => b.json("status").claims[0]?.pattern === "docs/**");
  expect(minutesLeft(b)).toEqual([60]);
});
