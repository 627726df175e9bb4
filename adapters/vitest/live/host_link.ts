import process from "node:process";
import type { FetchResult, Rpc } from "../types.ts";
import type { ToHost, ToWorker } from "./messages.ts";
import { TransformCache } from "./transform_cache.ts";

// Tests stub `process.send`, and spy on the streams.
export const post: (message: ToHost | object) => void = process.send!.bind(process);
const write = { stdout: process.stdout.write.bind(process.stdout), stderr: process.stderr.write.bind(process.stderr) };

/** Progress that only Vitest's reporters want. The runner writes the events itself. */
const UNSENT = ["onQueued", "onCollected", "onTaskUpdate", "snapshotSaved", "fetchWarmModules"];

/** Stands in for a worker's calls to Vitest, and answers most of them without leaving the process. */
export class HostLink {
  readonly transforms = new TransformCache();
  readonly #answers = new Map<string, unknown>();
  readonly #waiting = new Map<number, { resolve(result: FetchResult): void; reject(error: Error): void }>();
  #lastId = 0;
  #unanswered = 0;

  receive({ id, result, error }: Extract<ToWorker, { heni: "fetched" }>): void {
    const { resolve, reject } = this.#waiting.get(id)!;
    this.#waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(result!);
  }

  /** Whether the host still owes an answer, as to an import. */
  get isWaiting(): boolean {
    return this.#waiting.size + this.#unanswered > 0;
  }

  wrap(rpc: Rpc): Rpc {
    const counted = (method: string) =>
      typeof rpc[method] !== "function" ? rpc[method] : new Proxy(rpc[method], {
        apply: (call, self, parameters) => {
          const answer = Reflect.apply(call, self, parameters);
          const settle = () => void this.#unanswered--;
          this.#unanswered++;
          Promise.resolve(answer).then(settle, settle);
          return answer;
        },
      });
    const remembered = (method: string) => async (...parameters: unknown[]) => {
      const key = [method, ...parameters].join("\0");
      return this.#answers.get(key) ?? this.#answers.set(key, await counted(method)(...parameters)).get(key);
    };
    const own: Rpc = {
      ...Object.fromEntries(UNSENT.map((method) => [method, () => Promise.resolve(null)])),
      resolve: remembered("resolve"),
      resolveSnapshotPath: remembered("resolveSnapshotPath"),
      fetch: (...parameters) => this.#fetch(parameters),
      // Vitest would look for a test that it was never told of.
      onTaskArtifactRecord: (_test, artifact) => Promise.resolve(artifact),
      onUserConsoleLog: (log) => {
        const { type, content } = log as { type: "stdout" | "stderr"; content: string };
        write[type](content);
        return Promise.resolve();
      },
    };
    return new Proxy(own, { get: (_, method: string) => Object.hasOwn(own, method) ? own[method] : counted(method) });
  }

  #fetch([url, importer, environment, options]: unknown[]): Promise<FetchResult> {
    const key = String(url).startsWith("/") ? String(url) : `${url}\0${importer}`;
    return this.transforms.get(key, () =>
      new Promise((resolve, reject) => {
        this.#waiting.set(++this.#lastId, { resolve, reject });
        const parameters = [url, importer, environment, { ...options as object, cached: false }];
        post({ heni: "fetch", id: this.#lastId, parameters });
      }));
  }
}
