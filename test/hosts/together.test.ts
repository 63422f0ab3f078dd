import { expect, onTestFinished, test } from "vitest";
import type { ModelRequest } from "../support/clients/model.ts";
import { drivers as everyVersion } from "./contract.ts";
import { bodyOf, copies, Stage } from "./stage.ts";

/** Two versions of one host share its settings and data, so a machine has only one of them. */
const drivers = [...new Map(everyVersion.map((driver) => [driver.host, driver])).values()];

/** Resolves for all once each of the clients has asked. */
function meeting() {
  let [arrived, open] = [0, () => {}];
  const everyone = new Promise<void>((resolve) => {
    open = resolve;
  });
  return () => {
    if (++arrived === drivers.length) open();
    return everyone;
  };
}

test("all hosts at work in one project each get the others' insights once, and never their own", async () => {
  const stage = new Stage();
  onTestFinished(() => stage.close());
  const clients = [];
  for (const driver of drivers) clients.push(await stage.client(driver));
  const titleOf = (host: string) => `A finding by ${host}`;
  const [joined, shared] = [meeting(), meeting()];
  let live: string[];

  const turns = await Promise.all(
    clients.map((client) => {
      const { host, command } = client.driver;
      const steps = [
        async () => {
          await joined();
          return { khala: "share", input: { title: titleOf(host), body: bodyOf(titleOf(host)) } };
        },
        async () => {
          await shared();
          live ??= stage.live();
          return { shell: "echo one" };
        },
        { shell: "echo two" },
      ];
      return client.run(`${command} ${host}`, { steps });
    }),
  );

  expect(live).toEqual(drivers.map(({ host }) => `${host} active`).sort());
  for (const [index, { requests }] of turns.entries()) {
    const received = requests.map(({ added }: ModelRequest) => added).join("\n");
    const counts = drivers.map(({ host }) => copies(received, bodyOf(titleOf(host))));
    expect(counts, drivers[index].host).toEqual(drivers.map((_, other) => Number(other !== index)));
  }
  expect(stage.khala("insights").insights).toHaveLength(drivers.length);
}, 400_000);
