import { execSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Agent } from "../../support/agents.ts";
import { numbered, repository } from "../repository.ts";

export const WORK = numbered(40).replace("line 20\n", "an hour of work\n");

/** A repository, and sessions in it whose tools really run. Hooks are spawned, so no check runs unless a test asks. */
export function scene(files = {}, options = { spawned: true }) {
  const repo = repository({ "src/lib.txt": numbered(5, "lib"), ...files });
  const shell = (cwd, line) => spawnSync("bash", ["-c", line], { cwd, env: repo.box.env, encoding: "utf8" });
  let count = 0;
  function session(name, cwd = repo.main, subagent = undefined, agent = new Agent(cwd, `id-${count++}`, options)) {
    if (!subagent) agent.command(`${name} ${name}'s task`);
    const send = (event) => agent.hub.handle({ ...agent.caller, cwd, agent: subagent }, event);
    const heard = (use = {}) => {
      const { context = "", notice = "" } = send({ kind: "after-tools", read: [], edited: [], commands: [], ...use });
      return `${context}\n${notice}`;
    };
    const stops = (line) => send({ kind: "before-command", line, folder: "" }).deny;
    return {
      agent,
      heard,
      stops,
      subagent: (id, where) => session(name, where, id, agent),
      write(contents) {
        const paths = Object.keys(contents);
        send({ kind: "before-edit", paths });
        repo.box.write(cwd, contents);
        return heard({ edited: paths });
      },
      /** Runs a line that the guard lets through, and returns what the step brings. */
      run(line) {
        expect(stops(line)).toBeUndefined();
        return heard({ commands: [{ line, failed: shell(cwd, line).status !== 0 }] });
      },
      /** Is stopped, and runs it anyway. */
      insist(line) {
        expect(stops(line)).toContain("Khala stopped");
        return this.run(line);
      },
    };
  }
  return {
    ...repo,
    session,
    /** A person or a script, whom no hook sees. */
    outside: (line, cwd = repo.main) => execSync(line, { cwd, env: repo.box.env, shell: "bash", stdio: "pipe" }),
    content: (path, cwd = repo.main) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "latin1") : null),
    /** Applies what `khala recover` prints. */
    recover(name, cwd = repo.main) {
      const { status, stdout, stderr } = repo.box.khala(cwd, ["recover", name]);
      expect(status, stderr).toBe(0);
      execSync("git apply", { cwd, env: repo.box.env, input: stdout, stdio: "pipe" });
      return stderr;
    },
  };
}
