import { existsSync } from "node:fs";
import { type Fields, record, text, texts } from "../payload.ts";
import { argumentsOf } from "./client-process.ts";
import { isSwitchedOff, MANAGED_SERVERS } from "./config.ts";
import type { Outage } from "./mod/messages.ts";
import { serverBlockedBy } from "./server-policy.ts";

/** Tells the mod why the client will not start the server. The client itself says so only after it has loaded the hooks. */
export function preflight(payload: Fields): { outage: Outage | undefined } {
  return { outage: outageOf(payload) };
}

function outageOf({ cwd, settings, command }: Fields): Outage | undefined {
  if (argumentsOf(process.ppid).includes("--strict-mcp-config")) return "strict";
  if (existsSync(MANAGED_SERVERS) || serverBlockedBy(record(settings), texts(command))) return "policy";
  return isSwitchedOff(text(cwd)) ? "disabled" : undefined;
}
