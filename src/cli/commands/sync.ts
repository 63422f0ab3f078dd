import { type Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { Khala } from "../../library/khala.ts";
import { command } from "../command.ts";
import { output } from "../output.ts";

function parseReplicas(value: string): number {
  if (/^[1-5]$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a number from 1 to 5.");
}

const actions = (): Promise<typeof import("../sync-actions.ts")> => import("../sync-actions.ts");

function subcommand(name: string, description: string, examples: string[]): ReturnType<typeof command> {
  return command(name, description, examples).showHelpAfterError(`Run "khala sync ${name} --help" for usage.`);
}

type Enrolling = Partial<Record<"machine" | "token" | "creds" | "ca" | "cert" | "certKey", string>> & { json?: true };

function enrolling(name: string, description: string, examples: string[]): Command<[], Enrolling> {
  return subcommand(name, description, examples)
    .option("--machine <name>", "what the others call this machine (default: its host name)")
    .option("--token <token>", "the server's token")
    .option("--creds <file>", "your NATS credentials file")
    .option("--ca <file>", "the authority that signed the server's certificate")
    .option("--cert <file>", "this machine's certificate, for a server that asks for one")
    .option("--cert-key <file>", "the key of that certificate");
}

const subcommands = [
  enrolling("init", "upload this project's entries to a server, and print an invite", [
    "sync init nats://box:4222",
    "sync init tls://one,tls://two,tls://three --replicas 3 --creds me.creds",
  ])
    .argument("<url>", "nats://host:port or tls://host:port; commas between a cluster's nodes")
    .option("--replicas <count>", "how many of a cluster's nodes keep a copy (default: 1)", parseReplicas)
    .action(async (url, options) => (await actions()).init(url, options)),

  enrolling("join", "bring the history, upload this clone's entries, and keep both current", [
    "sync join INVITE",
    "khala sync join - --machine laptop < invite.txt",
  ])
    .argument("<invite>", "what `khala sync init` printed; - reads it from the input")
    .option("--server <url>", "where this machine finds the server, if not where the invite says")
    .action(async (invite, options) => (await actions()).join(invite, options)),

  subcommand("run", "sync in the foreground, for when no session is live", ["sync run", "sync run --once"])
    .option("--once", "stop as soon as nothing is left to send or receive")
    .action(async (options) => (await actions()).run(options)),

  subcommand("status", "show the connection, the backlog and the last error", ["sync status"]).action(
    async (options) => {
      const { describeSync, syncStatus } = await import("../../sync/status.ts");
      const status = syncStatus(new Khala().project);
      output(options, status, () => describeSync(status).join("\n"));
    },
  ),

  subcommand("invite", "print the invite again", ["sync invite"]).action(async (options) =>
    (await actions()).invite(options),
  ),

  subcommand("rekey", "change the key, so that the old invite stops working", ["sync rekey"]).action(async (options) =>
    (await actions()).rekey(options),
  ),

  subcommand("off", "stop syncing and forget the key; the local files stay", ["sync off"]).action(async (options) =>
    (await actions()).off(options),
  ),
];

const sync = command("sync", "share with sessions on other machines, over NATS", [
  "sync init nats://box:4222",
  "sync join INVITE",
  "sync status",
]).enablePositionalOptions();

for (const each of subcommands) sync.addCommand(each);

// What is set on `sync` after this file has loaded must reach its subcommands: --json, and errors that hide secrets.
sync.hook("preSubcommand", (parent, child) => {
  child.configureOutput(parent.configureOutput());
  if (parent.opts().json) child.setOptionValue("json", true);
});

export const syncCommands = [sync];
