import { emit } from "../js/events.ts";
import type { RunEvent, RunRequest } from "../js/protocol.ts";
import { summaryOf } from "./errors.ts";
import { fileEvents } from "./file_report.ts";
import { allProjects, orderFiles, overrideSettings } from "./overrides.ts";
import type { Plan, Project, SerializedError, TestModule, Vitest } from "./types.ts";

/** Reports what happens outside test files, in new processes and warm hosts alike. `runner.ts` reports the rest. */
export class RunReporter {
  #vitest!: Vitest;
  #request!: RunRequest;
  #setupFailed = false;

  attach(vitest: Vitest): void {
    this.#vitest = vitest;
    overrideSettings(vitest);
    orderFiles(vitest, () => this.#request.files);
    for (const project of allProjects(vitest)) this.#watchGlobalSetup(project);
  }

  begin(request: RunRequest): void {
    this.#request = request;
    this.#setupFailed = false;
    emit(request, { type: "begin", version: `vitest/${this.#vitest.version}` });
    this.#vitest.projects.forEach((project, projectIndex) => {
      project.provide("heni", { ...request, projectIndex } satisfies Plan);
    });
  }

  /** A browser has no runner of Heni's, so all its tests run, and its hooks count as part of them. */
  onTestModuleEnd({ project, task }: TestModule): void {
    if (!project.config.browser.enabled) return;
    const notes = { due: new Set<never>(), hookErrors: new Map(), reached: new Map() };
    for (const event of fileEvents(task, this.#vitest.projects.indexOf(project), notes)) emit(this.#request, event);
  }

  onTestRunEnd(_modules: unknown, unhandled: SerializedError[]): void {
    const ignored = this.#setupFailed || this.#vitest.config.dangerouslyIgnoreUnhandledErrors;
    const problems = (ignored ? [] : unhandled.slice(0, 100)).map((error): RunEvent => (
      { type: "problem", kind: "stray", message: `${error.type ?? "Unhandled Error"}: ${summaryOf(error)}` }
    ));
    emit(this.#request, ...problems, { type: "end" });
  }

  #watchGlobalSetup(project: Project): void {
    const steps = [["_initializeGlobalSetup", "setup"], ["_teardownGlobalSetup", "teardown"]] as const;
    for (const [method, step] of steps) {
      const run = project[method].bind(project);
      project[method] = () =>
        run().catch((error) => {
          this.#setupFailed = true;
          const kind = project._globalSetups ? "hook" : "load";
          emit(this.#request, { type: "problem", kind, message: `Global ${step} failed: ${summaryOf(error)}` });
          throw error;
        });
    }
  }
}
