import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, onTestFinished, test } from "vitest";
import { ServerStream } from "../../src/sync/server-stream.ts";
import { newTeam } from "./fixture.ts";
import { until } from "./nats.ts";

test("in a recent cluster, a write to a slot that is being written is no failure", async (context) => {
  const [{ url }] = await newTeam(context, "nats-server-recent").cluster();
  const connection = await connect({ servers: url });
  onTestFinished(() => connection.close());
  const stream = await until(() => ServerStream.open(connection, "khala-test", 3));
  const data = Buffer.from("sealed");
  const twice = (prefix) => Array.from({ length: 100 }, (_, index) => ({ slot: prefix + (index >> 1), data, over: 0 }));

  // The same writes without Khala show that this server does give the answer.
  const publish = ({ slot }) =>
    jetstream(connection).publish(`khala.test.slot.${slot}`, data, { expect: { lastSubjectSequence: 0 } });
  const answers = await Promise.allSettled(twice("raw").map(publish));
  expect(answers.map((answer) => answer.reason?.code)).toContain(10164);

  expect(await stream.upload(twice("own"))).toBe(true);
  expect((await stream.state()).messages).toBe(100);
});
