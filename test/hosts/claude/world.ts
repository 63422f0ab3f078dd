import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type ClaudeOptions, ClaudeSession, ClaudeTerminal, call } from "../../support/claude.ts";
import { sandbox } from "../../support/fixture.ts";

export const count = (text: string, part: string) => text.split(part).length - 1;

/** A project on a machine where `khala install` has run, in a HOME whose path has a space. */
export function world(files?: Record<string, string | Buffer>) {
  const box = sandbox();
  const home = box.folder("my home");
  Object.assign(box.env, { HOME: home, USERPROFILE: home });
  const root = box.repo("project", files);
  box.json(root, "install", "claude");
  const closed = <T extends { close(): Promise<void> }>(client: T) => {
    onTestFinished(() => client.close());
    return client;
  };
  return {
    box,
    home,
    root,
    session: async (cwd = root, options?: ClaudeOptions) => closed(await ClaudeSession.start(box, cwd, options)),
    terminal: async (cwd = root, options?: ClaudeOptions) => closed(await ClaudeTerminal.start(box, cwd, options)),
    /** Linux only. The processes of this sandbox that have `word` in their command line. */
    processes: (word = "") =>
      readdirSync("/proc")
        .filter((pid) => procFile(pid, "environ").split("\0").includes(`HOME=${home}`))
        .filter((pid) => procFile(pid, "cmdline").replaceAll("\0", " ").includes(word))
        .map(Number),
    /** As where mods are off or unsupported. */
    removeMod: () => rmSync(join(home, ".claude/skills/khala-mod"), { recursive: true }),
    share: (title: string, ...more: string[]) => box.json(root, "share", title, "Some details.", "--as", "db", ...more),
    read: (file = "README.md", cwd = root) => call("Read", { file_path: join(cwd, file) }),
    stored: (file: string) => readFileSync(join(root, ".khala", file), "utf8"),
    sessions: () => box.json(root, "status").sessions,
  };
}

function procFile(pid: string, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** What the hooks showed the user. */
export function notices(session: ClaudeSession) {
  const answers = session.events.filter((event) => event.subtype === "hook_response" && event.output.startsWith("{"));
  return answers.flatMap((event) => JSON.parse(event.output).systemMessage ?? []);
}

export function failedHooks(session: ClaudeSession) {
  return session.events.filter((event) => event.subtype === "hook_response" && event.outcome !== "success");
}
