import { subscribe } from "node:diagnostics_channel";
import { Server, Socket } from "node:net";
import process from "node:process";

const handlesOf = process as unknown as { _getActiveHandles(): unknown[] };

const pooled = new Set<Socket>();
subscribe("undici:client:connected", (message) => {
  const { socket } = message as { socket: Socket };
  pooled.add(socket.once("close", () => pooled.delete(socket)));
});

/**
 * Closes now the connections that `fetch` keeps for reuse and would close in some seconds. Until then the server at the
 * other end keeps the program alive, and afterwards they would lead the next program to a server that is gone.
 */
export function closeIdleConnections(): void {
  if (pooled.size === 0) return;
  const busy = new Set(handlesOf._getActiveHandles());
  for (const socket of pooled) if (!busy.has(socket)) socket.destroy();
}

/** Closes the servers and sockets that a program left open, as its end would have, and without telling it. */
export function closeConnections(): void {
  for (const handle of handlesOf._getActiveHandles()) {
    if (handle instanceof Server) handle.removeAllListeners().close();
    else if (handle instanceof Socket && handle.remoteAddress) handle.removeAllListeners().destroy();
  }
}
