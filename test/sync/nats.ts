import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `check` returns something truthy without throwing. */
export async function until<T>(check: () => T | Promise<T>, everyMs = 50) {
  const deadline = Date.now() + 90_000;
  for (;;) {
    let failure: unknown = new Error(`Never true: ${check}`);
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      failure = error;
    }
    if (Date.now() > deadline) throw failure;
    await sleep(everyMs);
  }
}

/** Ends a process and waits until it is gone. */
export async function end(child: ChildProcess | undefined, signal: NodeJS.Signals = "SIGKILL") {
  if (!child || child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

/** Ports below the range that the system hands out, so that nothing takes one while its server is down. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(20_000 + Math.floor(Math.random() * 12_000), "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch {
    return freePort();
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** A real nats-server on loopback. It keeps its port and its data across restarts. */
export class NatsServer {
  readonly program: string;
  readonly dir: string;
  readonly port: number;
  readonly url: string;
  readonly store: string;
  process: ChildProcess | undefined;

  constructor(program: string, dir: string, port: number) {
    this.program = program;
    this.dir = dir;
    this.port = port;
    this.url = `nats://127.0.0.1:${port}`;
    this.store = join(dir, "store");
  }

  static async start(program: string, dir: string, config = "", { jetstream = true } = {}) {
    const server = new NatsServer(program, dir, await freePort());
    mkdirSync(dir, { recursive: true });
    const storage = jetstream ? "jetstream { store_dir: store }" : "";
    writeFileSync(join(dir, "server.conf"), `listen: "127.0.0.1:${server.port}"\n${storage}\n${config}\n`);
    await server.start();
    return server;
  }

  static async cluster(program: string, dir: string) {
    const ports = [await freePort(), await freePort(), await freePort()];
    const routes = JSON.stringify(ports.map((port) => `nats://127.0.0.1:${port}`));
    const nodes: NatsServer[] = [];
    for (const [index, port] of ports.entries()) {
      const config = `server_name: n${index}\ncluster { name: test, listen: "127.0.0.1:${port}", routes: ${routes} }`;
      nodes.push(await NatsServer.start(program, join(dir, `n${index}`), config));
    }
    return nodes;
  }

  async start() {
    // A pipe would fill up, and stall the server, while a test waits for a command.
    const log = openSync(join(this.dir, "log"), "w");
    const child = spawn(this.program, ["-c", "server.conf"], {
      cwd: this.dir,
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
      stdio: ["ignore", "ignore", log],
    });
    closeSync(log);
    this.process = child;
    await until(() => this.log.includes("Server is ready") || child.exitCode !== null, 5);
    if (child.exitCode !== null) throw new Error(`nats-server did not start: ${this.log}`);
  }

  /** Since its latest start. */
  get log() {
    return readFileSync(join(this.dir, "log"), "utf8");
  }

  kill() {
    return end(this.process);
  }

  async wipe() {
    await this.kill();
    rmSync(this.store, { recursive: true });
    await this.start();
  }
}
