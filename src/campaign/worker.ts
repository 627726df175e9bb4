import type { Host } from "../process/host.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { RunContext } from "./context.ts";
import type { Purpose } from "./protection.ts";
import type { Suite } from "./suite.ts";

export interface LiveHost {
  host: Host;
  suiteKey: string;
  /** The resources' variables that it was started with. */
  bound: string;
}

/** Runs one role at a time, in a workspace that it keeps, with at most one warm host. */
export class Worker {
  live: LiveHost | undefined;
  #workspace: Workspace | undefined;
  #probe: Worker | undefined;

  constructor(readonly context: RunContext, readonly index: number, readonly purpose: Purpose = "cases") {}

  get workspace(): Workspace {
    return this.#workspace ??= this.context.newWorkspace(this.purpose);
  }

  /** One that stands in for it, in a workspace with packages of its own. */
  get probe(): Worker {
    return this.#probe ??= new Worker(this.context, this.index, "probe");
  }

  /** Whether its workspace links to something that is now copied. */
  get isOutdated(): boolean {
    return this.#workspace !== undefined && this.context.protection.isOutdated(this.#workspace);
  }

  hostFor(suite: Suite, bound: Record<string, string>): Host | undefined {
    if (this.isOutdated) return undefined;
    return this.live?.suiteKey === suite.key && this.live.bound === JSON.stringify(bound) ? this.live.host : undefined;
  }

  async endHost(): Promise<void> {
    const { live } = this;
    this.live = undefined;
    await live?.host.end(this.context.signal);
    await this.endDetached();
  }

  /** Ends what its commands left running behind the barrier. */
  async endDetached(): Promise<void> {
    const workspace = this.#workspace;
    const { supervisor, protection } = this.context;
    for (const confined of workspace ? [true, false] : []) {
      await supervisor.endDetached(protection.rulesFor(workspace!, confined));
    }
  }

  async discardWorkspace(): Promise<void> {
    const workspace = this.#workspace;
    await this.endHost().finally(() => this.#workspace = undefined);
    await this.context.removeWorkspace(workspace);
    await this.#probe?.discardWorkspace();
  }
}
