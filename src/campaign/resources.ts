// Instances of the things outside the workspace that cases claim. The schedule keeps their capacities.
import { join } from "node:path";
import { exitedCleanly } from "../evidence/case_evidence.ts";
import { ending, withOutput } from "../evidence/verdict/wording.ts";
import { inspect } from "../file_info.ts";
import type { Group } from "../process/group.ts";
import { messageOf } from "../refusal.ts";
import { asTyped } from "../workspace/text.ts";
import { RETAIN_NOTHING, type Workspace } from "../workspace/workspace.ts";
import { CommandAttempt, type Stage } from "./attempt.ts";
import type { RunContext } from "./context.ts";
import type { Provider } from "./suite.ts";

/** Gets each step when it has finished, and a setup again when its server has ended and its log is whole. */
export interface StepListener {
  step(stage: Stage): void;
  serverEnded(stage: Stage): void;
}

type Occasion = Pick<Stage, "caseId" | "role">;

class Instance {
  /** The cases that it served. */
  readonly served = new Set<string>();
  readonly values: Record<string, string>;
  #workspace: Workspace | undefined;
  #server: { group: Group; stage?: Stage } | undefined;
  #isUp = false;
  #ready: Promise<void> | undefined;

  /** `spare` holds the workspaces of instances that have ended. */
  constructor(
    readonly context: RunContext,
    readonly provider: Provider,
    readonly spare: Workspace[],
    readonly listener?: StepListener,
  ) {
    this.values = { ...provider.environment };
  }

  /** Its variables, under their own names and the bound ones. */
  get environment(): Record<string, string> {
    const bound = Object.entries(this.provider.bind).filter(([, source]) => source in this.values);
    return { ...this.values, ...Object.fromEntries(bound.map(([name, source]) => [name, this.values[source]])) };
  }

  setUp(occasion: Occasion): Promise<void> {
    return this.#ready ??= (async () => {
      await this.step("setup", occasion);
      this.#isUp = true;
      const unset = Object.values(this.provider.bind).find((source) => !(source in this.values));
      if (!unset) return;
      throw new Error(
        `The resource ${this.provider.name} binds ${unset}, but its setup did not write that to $HENI_RESOURCE_OUTPUT.`,
      );
    })();
  }

  async step(step: keyof Provider["steps"], occasion: Occasion): Promise<void> {
    const { context, provider } = this;
    const tool = provider.steps[step];
    if (!tool) return;
    if (!this.#workspace) {
      // A step that ran into the barrier could not safely be run again, so it gets a copy that needs none.
      this.#workspace = this.spare.pop() ?? context.newWorkspace("resource");
      await this.#workspace.restore(RETAIN_NOTHING);
    }
    const output = join(this.#workspace.directory, "resource-output");
    if (step === "setup") Deno.writeTextFileSync(output, "");
    const attempt = new CommandAttempt(context, {
      ...occasion,
      stage: step === "teardown" ? "teardown" : "setup",
      resource: provider.name,
      tool,
      workspace: this.#workspace,
      limits: context.experience.limits(tool),
      bound: this.environment,
      variables: { HENI_RESOURCE_OUTPUT: step === "setup" ? output : undefined },
      unstoppable: step === "teardown",
    });
    const stage = await attempt.perform(async () => {
      await attempt.exec({ adopt: step === "setup" ? (group) => this.#server = { group } : undefined });
      // Before the log is written, so that a secret among the values is masked in it.
      if (step === "setup" && inspect(output)) this.#readValues(Deno.readTextFileSync(output));
    });
    if (step === "setup" && this.#server) this.#server.stage = { ...stage };
    this.listener?.step(stage);
    if (step === "setup" && this.#server?.stage) this.#server.stage.summary = stage.summary;
    if (exitedCleanly(stage)) return;
    const what = stage.errors.length > 0 ? `failed: ${stage.errors.join(" ")}` : `${ending(stage)}.`;
    throw new Error(withOutput(`The ${step} of the resource ${provider.name} ${what}`, stage));
  }

  #readValues(text: string): void {
    const prefix = `HENI_RESOURCE_${this.provider.name}_`;
    for (const [index, line] of asTyped(text).split("\n").entries()) {
      if (/^\s*(#|$)/.test(line)) continue;
      const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/.exec(line) ?? [];
      if (!name) throw new Error(`line ${index + 1} of $HENI_RESOURCE_OUTPUT is not NAME=value.`);
      this.values[name.startsWith(prefix) ? name : prefix + name] = value;
    }
    this.context.secrets.addEnvironment(this.environment);
  }

  /** The errors of its teardown and cleanup. One whose setup failed is not torn down. */
  async release(occasion: Occasion): Promise<string[]> {
    const errors: string[] = [];
    const note = (error: unknown) => void errors.push(messageOf(error));
    if (this.#isUp) await this.step("teardown", occasion).catch(note);
    await this.#server?.group.end().catch(note);
    if (this.#server?.stage) this.listener?.serverEnded(this.#server.stage);
    if (this.#workspace && this.#isUp && !this.context.options.fresh) this.spare.push(this.#workspace);
    else await this.context.removeWorkspace(this.#workspace).catch(note);
    return errors;
  }
}

/** The instances that one case holds. */
export class Lease {
  /** Why they could not all be acquired. */
  readonly errors: string[] = [];
  readonly instances: Instance[] = [];

  constructor(readonly caseId: string) {}

  get environment(): Record<string, string> {
    return Object.assign({}, ...this.instances.map((instance) => instance.environment));
  }

  async reset(caseId: string, role: Stage["role"]): Promise<void> {
    for (const instance of this.instances) await instance.step("reset", { caseId, role });
  }

  /** Ends the case-scoped instances, and gives the errors of that. */
  async release(): Promise<string[]> {
    const errors: string[] = [];
    for (const instance of this.instances.splice(0).reverse()) {
      if (instance.provider.scope === "case") errors.push(...await instance.release({ caseId: this.caseId }));
    }
    return errors;
  }
}

export class Resources {
  /** The worker- and campaign-scoped instances. */
  readonly #lasting = new Map<string, Instance>();
  readonly #spare: Workspace[] = [];

  constructor(readonly context: RunContext, readonly listener?: StepListener) {}

  async acquire(providers: Provider[], worker: number, caseId: string): Promise<Lease> {
    const lease = new Lease(caseId);
    try {
      for (const provider of providers) {
        const make = () => new Instance(this.context, provider, this.#spare, this.listener);
        const key = provider.scope === "worker" ? `${provider.name} ${worker}` : provider.name;
        const instance = provider.scope === "case" ? make() : this.#lasting.getOrInsertComputed(key, make);
        lease.instances.push(instance);
        instance.served.add(caseId);
        await instance.setUp(provider.scope === "case" ? { caseId } : {});
      }
    } catch (error) {
      lease.errors.push(messageOf(error));
    }
    return lease;
  }

  /** Ends the lasting instances, in reverse order. Each error comes with the cases that the instance served. */
  async releaseAll(): Promise<{ error: string; caseIds: string[] }[]> {
    const position = ({ provider }: Instance) =>
      this.context.manifest.resources.findIndex(({ name }) => name === provider.name);
    const instances = [...this.#lasting.values()].sort((a, b) => position(b) - position(a));
    this.#lasting.clear();
    const failures = [];
    for (const instance of instances) {
      for (const error of await instance.release({})) failures.push({ error, caseIds: [...instance.served] });
    }
    return failures;
  }

  async removeWorkspaces(): Promise<void> {
    for (const workspace of this.#spare.splice(0)) await this.context.removeWorkspace(workspace);
  }
}
