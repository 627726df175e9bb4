import { EventEmitter } from "node:events";
import type { Sources } from "../sources.ts";
import type { PoolOptions, PoolWorker, Project, Vitest, VitestApi } from "../types.ts";
import type { PoolMessage } from "./messages.ts";
import { LiveProcess } from "./process.ts";

const NAME = "heni-live";
/** A live worker leans on internals, which are known for these versions. */
const VERSIONS = /^(4\.[1-9]|5\.)/;
/** The environments whose teardown is known to leave nothing behind. */
const ENVIRONMENTS = ["node", "jsdom", "happy-dom"];
const PRELOAD = /^(-r|--(require|import|(experimental-)?loader))(=|$)/;
/** Each takes about 100 MB. */
const MOST_PROCESSES = 3;

/**
 * A Vitest pool whose workers stay alive from one file, and one run, to the next. What it cannot serve faithfully goes
 * to a new worker of the project's own pool. Construct it before the settings are overridden.
 */
export class LivePool {
  readonly #api: VitestApi;
  readonly #sources: Sources;
  readonly #projects = new Set<Project>();
  /** The one that was used last comes last. */
  readonly #processes = new Map<string, LiveProcess>();

  constructor(api: VitestApi, vitest: Vitest, sources: Sources) {
    this.#api = api;
    this.#sources = sources;
    for (const project of VERSIONS.test(vitest.version) ? vitest.projects : []) {
      const { pool, runner, snapshotEnvironment, experimental, execArgv } = project.config;
      if (!["forks", "threads"].includes(pool) || runner || snapshotEnvironment) continue;
      if (experimental?.viteModuleRunner === false || execArgv.some((flag) => PRELOAD.test(flag))) continue;
      project.config.poolRunner = { name: NAME, createPoolWorker: (options) => this.#workerFor(options) };
      this.#projects.add(project);
    }
  }

  /** This pool's name, if it serves the project. */
  nameFor(project: Project): string | undefined {
    return this.#projects.has(project) ? NAME : undefined;
  }

  #workerFor(options: PoolOptions): PoolWorker {
    const { project, environment } = options;
    if (!ENVIRONMENTS.includes(environment.name)) {
      this.#sources.refreshAll();
      return new this.#api[project.config.pool === "forks" ? "ForksPoolWorker" : "ThreadsPoolWorker"](options);
    }
    const key = JSON.stringify([project.name, environment]);
    const known = this.#processes.get(key);
    const live = known?.isUsable ? known : new LiveProcess(options, this.#api, this.#sources);
    this.#processes.delete(key);
    this.#processes.set(key, live);
    for (const [oldKey, old] of [...this.#processes].slice(0, -MOST_PROCESSES)) {
      this.#processes.delete(oldKey);
      old.end();
    }
    return lend(live, options);
  }
}

/** To Vitest this is a worker that starts, runs its files and stops. */
function lend(live: LiveProcess, options: PoolOptions): PoolWorker {
  const events = new EventEmitter();
  const answer = (type: string) =>
    queueMicrotask(() => events.emit("message", { type, __vitest_worker_response__: true }));
  return {
    name: options.project.config.pool,
    start: () => Promise.resolve(),
    stop: () => Promise.resolve(),
    on: (event, listener) => void events.on(event, listener),
    off: (event, listener) => void events.off(event, listener),
    deserialize: (message) => message,
    send(message: PoolMessage) {
      const type = message.__vitest_worker_request__ && message.type;
      if (type === "stop") return answer("stopped");
      if (type === "start") live.lendTo(events, options.env);
      if (type === "start" && live.hasStarted) return answer("started");
      live.send(type === "run" ? withOwnFilesOnly(message) : message);
    },
  };
}

/** A request may name the tests of thousands of files. */
function withOwnFilesOnly(message: PoolMessage): PoolMessage {
  const { files, providedContext } = message.context!;
  const own = providedContext.heni.files?.filter(({ path }) => files.some((file) => file.filepath === path));
  const heni = { ...providedContext.heni, files: own };
  return { ...message, context: { ...message.context!, providedContext: { ...providedContext, heni } } };
}
