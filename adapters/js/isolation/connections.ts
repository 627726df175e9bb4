import { Server, Socket } from "node:net";
import process from "node:process";

const handlesOf = process as unknown as { _getActiveHandles(): unknown[] };

/** Closes the servers and sockets that a program left open, as its end would have, and without telling it. */
export function closeConnections(): void {
  for (const handle of handlesOf._getActiveHandles()) {
    if (handle instanceof Server) handle.removeAllListeners().close();
    else if (handle instanceof Socket && handle.remoteAddress) handle.removeAllListeners().destroy();
  }
}
