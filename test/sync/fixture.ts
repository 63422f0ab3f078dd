import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, onTestFinished, type TestContext } from "vitest";
import { contentsOf } from "../support/files.ts";
import { requireProgram } from "../support/fixture.ts";
import { until } from "./nats.ts";
import { type Machine, Team } from "./team.ts";

export const FILES = ["insights.md", "stream.jsonl"];

/** The oldest version that Khala supports, and one of 2.11 or later, which `.ci/recent-nats` installs. */
export const NATS_PROGRAMS = ["nats-server", "nats-server-recent"];

export function newTeam(context: TestContext, program = "nats-server") {
  const team = new Team(requireProgram(context, program));
  onTestFinished(() => team.close());
  return team;
}

/** Waits until every machine has the labels and nothing is under way, then checks that it has each just once. */
export async function expectEachOnce(machines: Machine[], labels: string[]) {
  const has = (machine) => FILES.every((file) => new Set(machine.labels(file)).size >= labels.length);
  await until(() => machines.every(has));
  for (const machine of machines) {
    await until(() => {
      expect(machine.status()).toMatchObject({ backlog: 0, behind: 0 });
      return true;
    });
  }
  for (const machine of machines) for (const file of FILES) expect(machine.labels(file)).toEqual(labels.toSorted());
}

/** The view of whoever runs the server. */
export async function operator(url: string, machine: Machine) {
  const connection = await connect({ servers: url, reconnect: false });
  onTestFinished(() => connection.close());
  const { streams } = await jetstreamManager(connection);
  const { stream } = machine.status();
  const info = () => streams.info(stream);
  async function messages() {
    const { first_seq, last_seq } = (await info()).state;
    const positions = Array.from({ length: last_seq - first_seq + 1 }, (_, index) => first_seq + index);
    return (await Promise.all(positions.map((seq) => streams.getMessage(stream, { seq })))).filter(Boolean);
  }
  return { connection, streams, stream, info, messages, prefix: stream.replace("-", ".") };
}

/** Syncs each machine in turn. */
export function syncEach(...machines: Machine[]) {
  for (const machine of machines) machine.json("sync", "run", "--once");
}

/** The names and bytes of all that is under a folder. */
export function everyFileIn(folder: string) {
  return contentsOf(folder)
    .map(([path, bytes]) => path + bytes.toString("latin1"))
    .join("\n");
}
