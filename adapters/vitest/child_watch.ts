import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { existsSync, writeFileSync } from "node:fs";
import type { RunRequest } from "../js/protocol.ts";

const write = writeFileSync;
const markerOf = (request: RunRequest) => `${request.eventsFile}.left-running`;

/** Notices a child process that outlives its run. Only the end of the host's process group is sure to end it. */
export class ChildWatch {
  #children: ChildProcess[] = [];

  constructor() {
    subscribe("child_process", (message) => this.#children.push((message as { process: ChildProcess }).process));
  }

  /** The children that were started since the last call. */
  take(): ChildProcess[] {
    return this.#children.splice(0);
  }
}

export function markIfRunning(request: RunRequest, children: ChildProcess[]): void {
  const isRunning = ({ pid, killed, exitCode, signalCode }: ChildProcess) =>
    pid !== undefined && !killed && exitCode === null && signalCode === null;
  if (children.some(isRunning)) write(markerOf(request), "");
}

export function leftChildRunning(request: RunRequest): boolean {
  return existsSync(markerOf(request));
}
