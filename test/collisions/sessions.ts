import { expect, onTestFinished, vi } from "vitest";
import { Hub } from "../../src/hub/hub.ts";
import { Khala } from "../../src/library/khala.ts";
import { claimTool } from "../../src/tools/claim.ts";
import { runTool } from "../../src/tools/tools.ts";
import { repository } from "./repository.ts";

/** Sessions here join one after another, so the earlier ones hear of the later ones' tasks. That is not under test. */
function withoutTasks(reply) {
  const context = reply.context?.replace(/^\S+ now works on .*\n/gm, "");
  return { ...reply, context: /^<khala-reports>\n.*\n<\/khala-reports>$/.test(context) ? undefined : context };
}

/** A session with a long-lived server of its own, driven by the events that a host's hooks send. */
export function session(cwd: string, name: string, task = `${name}'s task`) {
  const hub = new Hub({ longLived: true });
  const caller = { host: "test", id: name, cwd };
  onTestFinished(() => hub.close());
  const briefing = hub.handle(caller, { kind: "command", args: `${name} ${task}` }).context;
  const step = (use = {}, agent?: string) =>
    withoutTasks(hub.handle({ ...caller, agent }, { kind: "after-tools", read: [], edited: [], commands: [], ...use }));
  step();
  return {
    hub,
    caller,
    briefing,
    step,
    read: (...read: string[]) => step({ read }),
    edited: (...edited: string[]) => step({ edited }),
    ran: (line: string) => step({ commands: [{ line, failed: false }] }),
    beforeEdit: (path: string, agent?: string) =>
      hub.handle({ ...caller, agent }, { kind: "before-edit", paths: [path] }).deny,
    claim: (input: Record<string, unknown>) => runTool(hub, caller, claimTool, input),
    /** Takes steps until one brings something. */
    hears: () =>
      vi.waitFor(() => {
        const reply = step();
        expect(reply.context).toBeDefined();
        return reply;
      }, 60_000),
    /** What a step brings once a whole check has run. */
    async afterCheck() {
      await new Khala(cwd).overlaps();
      return step().context;
    },
  };
}

export function streamOf(cwd: string, kind: string) {
  const { stream } = new Khala(cwd).stream({ all: true });
  return stream.filter((line) => line.kind === kind).map(({ s, m }) => `${s}: ${m}`);
}

/** A repository whose worktrees have the sessions auth and db, with no hooks. */
export function joinedByCommand() {
  const repo = repository();
  repo.box.json(repo.a, "join", "auth", "add the login page");
  repo.box.json(repo.b, "join", "db");
  return repo;
}
