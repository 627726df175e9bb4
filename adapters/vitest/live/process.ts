import { type ChildProcess, fork } from "node:child_process";
import type { EventEmitter } from "node:events";
import { fileURLToPath } from "node:url";
import type { Sources } from "../sources.ts";
import type { FetchResult, PoolOptions, VitestApi } from "../types.ts";
import type { PoolMessage, ToHost, ToWorker } from "./messages.ts";

const WORKER = fileURLToPath(new URL("./worker.ts", import.meta.url));
/** By default V8 lets a worker grow to twice the size, and is no faster for it. */
const HEAP_FLAGS = ["--max-semi-space-size=16", "--heap-growing-percent=50"];

/** The host's end of one live worker. */
export class LiveProcess {
  readonly #child: ChildProcess;
  readonly #sources: Sources;
  readonly #fetch: (...parameters: unknown[]) => Promise<FetchResult>;
  #variables: PoolOptions["env"];
  #borrower?: EventEmitter;
  #spent = false;
  hasStarted = false;
  isUsable = true;

  constructor({ distPath, project, env, execArgv }: PoolOptions, api: VitestApi, sources: Sources) {
    this.#sources = sources;
    this.#fetch = api.createMethodsRPC(project).fetch;
    this.#variables = env;
    const flags = [...HEAP_FLAGS, "--expose-internals", ...execArgv];
    this.#child = fork(WORKER, [distPath, ...HEAP_FLAGS], { env, execArgv: flags, serialization: "advanced" });
    this.#child.on("message", (message) => this.#receive(message as PoolMessage));
    // A failed write is followed by the exit, which says more.
    this.#child.on("error", () => {});
    this.#child.on("exit", (code, signal) => {
      if (this.isUsable) this.#borrower?.emit("exit", code, signal);
      this.isUsable = false;
    });
  }

  /** Sends the worker's messages to `events` from now on, and gives it the variables that a new worker would have. */
  lendTo(events: EventEmitter, env: PoolOptions["env"]): void {
    this.#borrower = events;
    const names = Object.keys({ ...this.#variables, ...env }).filter((name) => env[name] !== this.#variables[name]);
    this.#variables = env;
    if (names.length === 0) return;
    this.send({ heni: "environment", variables: Object.fromEntries(names.map((name) => [name, env[name]])) });
  }

  send(message: PoolMessage | ToWorker): void {
    this.#child.send(message);
  }

  end(): void {
    this.isUsable = false;
    this.#child.kill("SIGKILL");
  }

  #receive(message: PoolMessage | ToHost): void {
    if (message.heni === "fetch") return void this.#serve(message.id, message.parameters);
    if (message.heni === "spent") return void (this.#spent = true);
    const borrower = this.#borrower;
    const type = message.__vitest_worker_response__ && message.type;
    if (type === "started") this.hasStarted = true;
    if (!type || !(this.#spent || message.error)) return void borrower?.emit("message", message);
    // The next file may need a port that this process holds.
    this.#child.once("exit", () => borrower?.emit("message", message));
    this.end();
  }

  async #serve(id: number, parameters: unknown[]): Promise<void> {
    try {
      let result = await this.#fetch(...parameters);
      if (result.file && !this.#sources.confirm(result.file)) result = await this.#fetch(...parameters);
      this.send({ heni: "fetched", id, result });
    } catch (thrown) {
      const { name = "Error", message = String(thrown), code } = thrown as NodeJS.ErrnoException;
      this.send({ heni: "fetched", id, error: { name, message, code } });
    }
  }
}
