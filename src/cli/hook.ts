import { readFileSync, writeFileSync } from "node:fs";
import { hosts } from "../hosts/registry.ts";
import { Hub } from "../session/hub.ts";

/** Answers one hook from standard input. It always succeeds: some hosts stop the tool call otherwise. */
export function runHook(hostName: string | undefined): void {
  try {
    const payload = JSON.parse(readFileSync(0, "utf8"));
    const answer = hosts.find(({ name }) => name === hostName)?.answer?.(payload, new Hub({ longLived: false }).handle);
    if (answer) writeFileSync(1, JSON.stringify(answer));
  } catch {
    // No answer is a valid answer.
  }
}
