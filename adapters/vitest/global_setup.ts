import process from "node:process";
import type { RunRequest } from "../js/protocol.ts";
import { ChildWatch, markIfRunning } from "./child_watch.ts";
import { allProjects } from "./overrides.ts";
import type { Project, Vitest } from "./types.ts";

/** Has a warm host run the global setup and teardown around every run, as a new process would. */
export class GlobalSetup {
  readonly #projects: Project[];
  readonly #provided: Map<Project, object>;
  readonly #children = new ChildWatch();
  #started: ReturnType<ChildWatch["take"]> = [];
  #failed = false;

  constructor(vitest: Vitest) {
    this.#projects = allProjects(vitest).filter((project) => project.config.globalSetup.length > 0);
    this.#provided = new Map(this.#projects.map((project) => [project, { ...project._provided }]));
    for (const project of this.#projects) {
      const setUp = project._initializeGlobalSetup.bind(project);
      project._initializeGlobalSetup = async () => {
        this.#children.take();
        await setUp().catch((error) => {
          this.#failed = true;
          throw error;
        });
        // Vite's compiler is a child process that is meant to stay.
        this.#started.push(...this.#children.take().filter((child) => !/esbuild$/.test(child.spawnfile)));
      };
    }
  }

  /** False if a setup failed, which what an earlier run left may have caused. */
  async around(request: RunRequest, run: () => Promise<unknown>): Promise<boolean> {
    const environment = this.#projects.length > 0 ? { ...process.env } : undefined;
    await run().catch((error) => {
      if (!this.#failed) throw error;
    });
    for (const project of this.#projects.toReversed()) {
      await project._teardownGlobalSetup().catch(() => this.#failed = true);
      project._globalSetups = undefined;
      project._provided = { ...this.#provided.get(project) };
      project.runner?.evaluatedModules.clear();
    }
    this.#children.take();
    markIfRunning(request, this.#started.splice(0));
    if (environment) {
      for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
      Object.assign(process.env, environment);
    }
    return !this.#failed;
  }
}
