// Sync against a real nats-server on loopback, with real processes: npm run bench:sync [-- ENTRIES]
import { statSync, watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Khala } from "../src/library/khala.ts";
import { end, until } from "../test/sync/nats.ts";
import { type Machine, Team } from "../test/sync/team.ts";
import { elapsed } from "./timing.ts";

const ENTRIES = Number(process.argv[2] ?? 10_000);
const APPENDS = 100;
const KILLS = 3;
const BODY = "Reads of the user documents fail without a signed-in user. Sign in before seeding any test data.";

const team = new Team("nats-server");
const misses: string[] = [];

function show(what: string, times: number[], limit?: { median: number } | { worst: number }): void {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, worst] = [sorted[sorted.length >> 1] as number, sorted.at(-1) as number];
  const figures =
    times.length > 1 ? `median ${median.toFixed(1)} ms, worst ${worst.toFixed(1)} ms` : `${median.toFixed(0)} ms`;
  const isMet = !limit || ("median" in limit ? median <= limit.median : worst <= limit.worst);
  const target = limit ? ` (target: ${Object.entries(limit).flat().join(" ")} ms, ${isMet ? "met" : "MISSED"})` : "";
  if (!isMet) misses.push(what);
  console.log(`${what.padEnd(48)} ${figures}${target}`);
}

/** Resolves when the machine's insights next grow. */
function nextArrival(machine: Machine): Promise<void> {
  const path = machine.path("insights.md");
  const before = statSync(path).size;
  return new Promise((resolve) => {
    const watcher = watch(path, () => {
      if (statSync(path).size === before) return;
      watcher.close();
      resolve();
    });
  });
}

async function succeed(machine: Machine, ...args: string[]): Promise<string> {
  const { status, output } = await machine.finish(...args, "--json");
  if (status !== 0) throw new Error(output);
  return output;
}

try {
  const server = await team.server();
  const [a, b] = [team.machine(), team.machine()];
  const writer = new Khala(a.root).as("bench");
  let count = 0;
  const share = (): unknown => writer.share({ title: `Finding ${count++}`, body: BODY });
  // An insight is two entries, one in each file.
  while (2 * count < ENTRIES) share();

  let invite = "";
  const init = async (): Promise<void> => {
    invite = JSON.parse(await succeed(a, "sync", "init", server.url)).invite;
  };
  show(`Upload of ${2 * count} entries (sync init)`, [await elapsed(init)]);
  show(`A new machine catches up (sync join)`, [await elapsed(() => succeed(b, "sync", "join", invite))]);
  const received = b.json("insights").insights.length + b.json("stream", "--all").stream.length;
  if (received !== 2 * count) throw new Error(`${received} of ${2 * count} entries arrived`);
  show("A restart with nothing new (sync run --once)", [await elapsed(() => succeed(b, "sync", "run", "--once"))]);

  const [, receiver] = await Promise.all([a.run(), b.run()]);
  const latencies: number[] = [];
  for (let index = 0; index < APPENDS; index++) {
    await sleep(20);
    const arrival = nextArrival(b);
    latencies.push(await elapsed(() => Promise.all([share(), arrival])));
  }
  show("Append on one machine to file on the other", latencies, { median: 50 });

  const resumes: number[] = [];
  const takeovers: number[] = [];
  let leader = receiver;
  for (let index = 0; index < KILLS; index++) {
    await server.kill();
    const resumed = nextArrival(b);
    share();
    // Long enough for the pause between tries to reach its longest.
    await sleep(2500 + 300 * index);
    await server.start();
    resumes.push(await elapsed(() => resumed));

    const standby = await b.run();
    await end(leader);
    const takenOver = nextArrival(b);
    takeovers.push(await elapsed(() => Promise.all([share(), takenOver])));
    leader = standby;
    await until(() => a.status().backlog === 0);
  }
  show("Delivery after the return of a killed server", resumes, { worst: 2000 });
  show("Delivery after kill -9 of the leader", takeovers);

  for (const name of ["status", "invite", "rekey", "off"]) {
    show(`sync ${name}`, [await elapsed(() => succeed(a, "sync", name))]);
  }
} finally {
  await team.close();
}
process.exitCode = misses.length > 0 ? 1 : 0;
