import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import type { Campaign } from "../manifest/load.ts";
import type { Manifest } from "../manifest/types.ts";
import { newRunId } from "../launch/run_id.ts";
import { Secrets } from "../process/secrets.ts";
import { Supervisor } from "../process/supervisor.ts";
import { Refusal } from "../refusal.ts";
import { AssetDirectory } from "../suites/install.ts";
import type { Sharing } from "../workspace/installed.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import { sourceRootOf } from "../workspace/surroundings.ts";
import { takeSnapshot } from "../workspace/take_snapshot.ts";
import { claimTemporaryDirectory, newTemporaryPath, temporaryError } from "../workspace/temporary.ts";
import { placeOfCopy, Workspace } from "../workspace/workspace.ts";
import { inheritedEnvironment } from "./environment.ts";
import { Experience } from "./experience.ts";
import { Gate } from "./gate.ts";
import type { ExecutionOptions, Progress } from "./options.ts";
import { Suites } from "./suite.ts";

/** Programs that run a project's own scripts, which may install or generate packages. */
const SCRIPT_RUNNERS = /^(npm|npx|pnpm|pnpx|yarn|bunx|make|just|turbo|nx|uv|poetry|pdm|pipenv|hatch)$/;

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
  notice = (message: string): void => this.progress({ type: "notice", message });
  #names = 0;
  readonly #workspacePaths: RegExp;

  private constructor(
    readonly campaign: Campaign,
    readonly options: ExecutionOptions,
    readonly runId: string,
    readonly temporary: string,
    readonly snapshot: Snapshot,
    readonly supervisor: Supervisor,
    readonly cleanup: AsyncDisposableStack,
  ) {
    this.manifest = campaign.manifest;
    this.suites = new Suites(this.manifest, snapshot);
    this.assets = new AssetDirectory(join(temporary, "adapters"));
    this.workers = options.jobs ?? this.manifest.execution.workers ?? Math.min(256, availableParallelism());
    this.signal = AbortSignal.any([this.#stopper.signal, options.signal ?? []].flat());
    const root = join(placeOfCopy(snapshot), snapshot.rootPath, "/");
    const spellings = [root, encodeURI(root)].map(RegExp.escape).join("|");
    this.#workspacePaths = new RegExp(`(file://)?${RegExp.escape(temporary)}/w\\d+/(${spellings})`, "g");
    const { commands, resources } = this.manifest;
    for (const { environment } of [{ environment: this.inherited }, ...Object.values(commands), ...resources]) {
      this.secrets.addEnvironment(environment);
    }
    for (const command of Object.values(commands)) {
      for (const index of command.sensitiveArguments) this.secrets.add(command.arguments[index]);
    }
  }

  /** Takes the snapshot. Nothing outside the run's temporary directory is written. */
  static async open(campaign: Campaign, options: ExecutionOptions & { runId?: string }): Promise<RunContext> {
    if (Deno.build.os === "windows") throw new Refusal("Heni runs on Linux and macOS. On Windows, use WSL.");
    requireCount("jobs", options.jobs, 1, 256);
    const root = sourceRootOf(campaign.directory, campaign.manifest.sourceRoot);
    const runId = options.runId ?? newRunId();
    const temporary = options.temporaryDirectory ?? await newTemporaryPath();

    await using cleanup = new AsyncDisposableStack();
    const supervisor = new Supervisor(temporary, runId);
    cleanup.defer(() => supervisor.dismissWatchdog());
    try {
      cleanup.use(claimTemporaryDirectory(temporary));
      cleanup.defer(() => supervisor.endAll());
      const policy = campaign.manifest.sourcePolicy;
      const snapshot = cleanup.use(await takeSnapshot({ root, policy, scratch: temporary, signal: options.signal }));
      return new RunContext(campaign, options, runId, temporary, snapshot, supervisor, cleanup.move());
    } catch (error) {
      if (error instanceof Refusal || options.signal?.aborted) throw error;
      throw new Refusal(`The project could not be copied: ${temporaryError(error, temporary)}`, { cause: error });
    }
  }

  /** A number that nothing else in this run has. */
  nextNumber(): number {
    return ++this.#names;
  }

  newWorkspace(sharing: Sharing = this.#sharing()): Workspace {
    return new Workspace(this.snapshot, join(this.temporary, `w${this.nextNumber()}`), sharing, this.signal);
  }

  #sharing(): Sharing {
    const mayInstall = this.suites.all.some(({ build, test }) =>
      build || SCRIPT_RUNNERS.test(basename(test?.command.executable ?? ""))
    );
    return mayInstall ? "copy" : this.snapshot.hasWorkspacePackages ? "hard-link" : "link";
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

export function requireCount(name: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new Refusal(`${name} must be a whole number from ${least} to ${most}, not ${value}.`);
}
