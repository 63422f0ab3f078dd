import { createConnection, type Socket } from "node:net";
import type { TLSSocket } from "node:tls";
import {
  type NatsConnection,
  NatsConnectionImpl,
  type NodeConnectionOptions,
  setTransportFactory,
} from "@nats-io/transport-node";
// The package does not export its transport, which is why its version is pinned.
import { NodeTransport } from "@nats-io/transport-node/lib/node_transport.js";

type Options = NodeConnectionOptions & { readonly signal: AbortSignal };

/** The client keeps the socket of a connection that timed out, and with it the process. This one can be dropped. */
class AbortableTransport extends NodeTransport {
  override dial({ hostname, port }: { hostname: string; port: number }): Promise<Socket> {
    const { signal } = this.options as Options;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const socket = createConnection({ host: hostname, port, noDelay: true }, () => resolve(socket));
      socket.on("error", reject).on("close", () => reject(signal.reason));
      signal.addEventListener("abort", () => socket.destroy());
    });
  }

  override async tlsFirst(address: { hostname: string; port: number }): Promise<TLSSocket> {
    // The client runs the handshake over this socket if there is one.
    this.socket = await this.dial(address);
    return super.tlsFirst(address);
  }
}

/** The client's `connect`, with a signal that ends the connection at any stage. */
export function connect(options: Options): Promise<NatsConnection> {
  setTransportFactory({ factory: () => new AbortableTransport() });
  return NatsConnectionImpl.connect(options);
}
