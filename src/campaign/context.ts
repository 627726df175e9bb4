import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { unlessStopped } from "../breathe.ts";
import { isReadable } from "../file_info.ts";
import type { Campaign } from "../manifest/load.ts";
import type { Manifest } from "../manifest/types.ts";
import { newRunId } from "../launch/run_id.ts";
import { Secrets } from "../process/secrets.ts";
import { Supervisor } from "../process/supervisor.ts";
import { Refusal } from "../refusal.ts";
import { AssetDirectory } from "../suites/install.ts";
import { Watchdog } from "../watchdog/watchdog.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import { sourceRootOf } from "../workspace/surroundings.ts";
import { takeSnapshot } from "../workspace/take_snapshot.ts";
import { claimTemporaryDirectory, newTemporaryPath, temporaryError } from "../workspace/temporary.ts";
import { placeOfCopy, type Workspace } from "../workspace/workspace.ts";
import { inheritedEnvironment } from "./environment.ts";
import { Experience } from "./experience.ts";
import { Gate } from "./gate.ts";
import type { ExecutionOptions, Progress } from "./options.ts";
import { Protection, type Purpose } from "./protection.ts";
import { Suites } from "./suite.ts";

/** How long a stopped run waits for its workspaces to go. The watchdog finishes that by itself. */
const STOPPED_CLEANUP_MS = 250;

/** What a run is for, as far as its copies depend on that. */
export interface Work {
  hasGenerated?: boolean;
  /** Texts that hold the paths that it will edit. */
  names?: readonly string[];
  /** Whether it follows imports, which may lead anywhere. */
  followsImports?: boolean;
}

/** What all the work of one run shares. Disposing of it leaves no process and no temporary file. */
export class RunContext implements AsyncDisposable {
  readonly manifest: Manifest;
  readonly suites: Suites;
  readonly assets: AssetDirectory;
  readonly secrets = new Secrets();
  readonly gate = new Gate();
  readonly experience = new Experience();
  readonly inherited = inheritedEnvironment();
  readonly workers: number;
  /** Aborted by the caller, or when the run cannot go on. */
  readonly signal: AbortSignal;
  readonly #stopper = new AbortController();
  /** Replaced once there is a journal to write notices to. */
  onNotice = (message: string): void => this.progress({ type: "notice", message });
  readonly notice = (message: string): void => this.onNotice(this.secrets.mask(message));
  #names = 0;
  readonly #workspacePaths: RegExp;

  private constructor(
    readonly campaign: Campaign,
    readonly options: ExecutionOptions,
    readonly runId: string,
    readonly temporary: string,
    readonly snapshot: Snapshot,
    readonly supervisor: Supervisor,
    readonly protection: Protection,
    readonly cleanup: AsyncDisposableStack,
  ) {
    this.manifest = campaign.manifest;
    this.suites = new Suites(this.manifest, snapshot);
    this.assets = new AssetDirectory(join(temporary, "adapters"));
    this.workers = options.jobs ?? this.manifest.execution.workers ?? Math.min(256, availableParallelism());
    this.signal = AbortSignal.any([this.#stopper.signal, options.signal ?? []].flat());
    const root = join(placeOfCopy(snapshot), snapshot.rootPath, "/");
    const spellings = [root, encodeURI(root)].map(RegExp.escape).join("|");
    this.#workspacePaths = new RegExp(`(file://)?${RegExp.escape(temporary)}(/r)?/w\\d+/(${spellings})`, "g");
    const { commands, resources } = this.manifest;
    for (const { environment } of [{ environment: this.inherited }, ...Object.values(commands), ...resources]) {
      this.secrets.addEnvironment(environment);
    }
    for (const path of snapshot.environmentFiles.filter(isReadable)) {
      this.secrets.addEnvironmentFile(new TextDecoder().decode(Deno.readFileSync(path)));
    }
    for (const command of Object.values(commands)) {
      for (const index of command.sensitiveArguments) this.secrets.add(command.arguments[index]);
    }
  }

  /** Takes the snapshot. Nothing outside the run's temporary directory is written. */
  static async open(
    campaign: Campaign,
    options: ExecutionOptions & { runId?: string },
    { hasGenerated = false, names = [], followsImports }: Work = {},
  ): Promise<RunContext> {
    if (Deno.build.os === "windows") throw new Refusal("Heni runs on Linux and macOS. On Windows, use WSL.");
    requireCount("jobs", options.jobs, 1, 256);
    const { manifest } = campaign;
    const { signal, unconfined } = options;
    const root = sourceRootOf(campaign.directory, manifest.sourceRoot);
    const runId = options.runId ?? newRunId();
    const temporary = options.temporaryDirectory ?? await newTemporaryPath();

    await using cleanup = new AsyncDisposableStack();
    const watchdog = new Watchdog(temporary);
    const supervisor = new Supervisor(temporary, watchdog);
    let isTidy = true;
    cleanup.defer(async () => void await unlessStopped(watchdog.release({ isTidy }), signal, STOPPED_CLEANUP_MS));
    try {
      const directory = claimTemporaryDirectory(temporary);
      cleanup.defer(async () => {
        isTidy = false;
        if (signal?.aborted) directory.abandon();
        else isTidy = await unlessStopped(directory.remove(), signal);
      });
      cleanup.defer(() => supervisor.endAll());
      const snapshot = cleanup.use(
        await takeSnapshot({
          root,
          policy: manifest.sourcePolicy,
          scratch: temporary,
          signal,
          link: (links) => watchdog.ask("link", links),
          mayLink: followsImports ? undefined : linkableData(manifest, names),
        }),
      );
      const terms = {
        hasGenerated,
        unconfined,
        writable: manifest.writable ?? [],
        environment: Deno.env.toObject(),
      };
      const protection = new Protection(snapshot, supervisor, terms);
      return new RunContext(campaign, options, runId, temporary, snapshot, supervisor, protection, cleanup.move());
    } catch (error) {
      if (error instanceof Refusal || signal?.aborted) throw error;
      throw new Refusal(`The project could not be copied: ${temporaryError(error, temporary)}`, { cause: error });
    }
  }

  /** A number that nothing else in this run has. */
  nextNumber(): number {
    return ++this.#names;
  }

  newWorkspace(purpose: Purpose): Workspace {
    return this.protection.newWorkspace(`w${this.nextNumber()}`, purpose, this.signal);
  }

  /** Once the caller has stopped the run, this is left to the watchdog. */
  async removeWorkspace(workspace: Workspace | undefined): Promise<void> {
    const { signal } = this.options;
    if (workspace && !signal?.aborted) await unlessStopped(workspace.remove(), signal);
  }

  /** Text fit for a report: no secret, and paths from the source root in place of a workspace's. */
  presentable(text: string): string {
    return this.secrets.mask(text).replace(this.#workspacePaths, "");
  }

  progress(event: Progress): void {
    this.options.onProgress?.(event);
  }

  stop(): void {
    this.#stopper.abort();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.cleanup.disposeAsync();
  }
}

/** Data that the work edits or retains must be in the snapshot, and a resource's steps run with no barrier. */
function linkableData({ commands, resources }: Manifest, names: readonly string[]): (path: string) => boolean {
  const texts = [...names, ...Object.values(commands).flatMap(({ retain = [] }) => retain)];
  return (path) => resources.length === 0 && !texts.some((text) => text.includes(basename(path)));
}

export function requireCount(name: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new Refusal(`${name} must be a whole number from ${least} to ${most}, not ${value}.`);
}
