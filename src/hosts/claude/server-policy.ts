import { type Fields, record, texts } from "../payload.ts";
import { SERVER } from "./names.ts";

/** The key of the setting that keeps the server from starting, if one surely does. `command` is how it is started. */
export function serverBlockedBy(settings: Fields, command: readonly string[]): string | undefined {
  const [allowed, denied] = [settings.allowedMcpServers, settings.deniedMcpServers].map((list) =>
    Array.isArray(list) ? list.map(record) : undefined,
  );
  const hasName = ({ serverName }: Fields): boolean => serverName === SERVER;
  const hasCommand = ({ serverCommand }: Fields): boolean => texts(serverCommand).join("\0") === command.join("\0");
  if (denied?.some((entry) => hasName(entry) || hasCommand(entry))) return "deniedMcpServers";
  if (!allowed) return undefined;
  // Once the list has a command, a name no longer admits a server. The client expands variables in a command.
  const commands = allowed.filter(({ serverCommand }) => serverCommand !== undefined);
  const mayMatch = (entry: Fields): boolean => hasCommand(entry) || texts(entry.serverCommand).join().includes("${");
  return (commands.length > 0 ? commands.some(mayMatch) : allowed.some(hasName)) ? undefined : "allowedMcpServers";
}
