// Changes the settings that would falsify evidence, in a Vitest that has read its config and not yet run anything.
import { join, relative } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import type { Project, Settings, Specification, Vitest } from "./types.ts";

/** The root project is among them even if it has no tests: it may have a global setup. */
export const allProjects = (vitest: Vitest): Project[] => [...new Set([...vitest.projects, vitest.getRootProject()])];

export function overrideSettings(vitest: Vitest): void {
  const { config } = vitest;
  config.changed = false;
  config.snapshotOptions.updateSnapshot = "none";
  // A seed that the user did not choose is the time, and would shuffle each role differently.
  if ((config.sequence.seed ?? 0) >= Math.floor(performance.timeOrigin)) config.sequence.seed = 1;
  for (const { config: project } of allProjects(vitest)) {
    // Heni has a worker for each core, and which test fails first must not depend on timing.
    Object.assign(project, { bail: 0, retry: 0, allowOnly: true, maxWorkers: 1 });
    Object.assign(project.typecheck, { enabled: false, only: false });
    if (!project.browser.enabled) project.runner = runnerUrl(vitest, project.runner);
  }
}

/** Vitest hands a `data:` URL to Node as it is, so no plug-in or rule of the project's applies to Heni's runner. */
function runnerUrl(vitest: Vitest, ownRunner: string | undefined): string {
  const dist = (file: string) => JSON.stringify(pathToFileURL(join(vitest.distPath, file)));
  const parts = vitest.version.startsWith("4.0.")
    ? `import { VitestTestRunner as Runner } from ${dist("runners.js")};
import { getFn as bodyOf } from ${dist("suite.js")};`
    : `import { TestRunner as Runner } from ${dist("index.js")};
const bodyOf = Runner.getTestFn;`;
  const code = `${parts}
import { test } from ${dist("index.js")};
import { heniRunner } from ${JSON.stringify(new URL("./runner.ts", import.meta.url))};
export default await heniRunner({ Runner, test, bodyOf }, ${JSON.stringify(ownRunner ?? null)});`;
  return `data:text/javascript,${encodeURIComponent(code)}`;
}

/** Keeps the test files that `filePatterns` name and, if given, that are among `only`. */
export function restrictFiles(vitest: Vitest, { filePatterns }: Settings, only?: Set<string>): void {
  const patterns = filePatterns.map((source) => new RegExp(source));
  const cwd = process.cwd();
  const isWanted = (path: string) =>
    (only?.has(path) ?? true) && (patterns.length === 0 || patterns.some((each) => each.test(relative(cwd, path))));
  for (const project of vitest.projects) {
    const glob = project.globTestFiles.bind(project);
    project.globTestFiles = async (filters) => {
      const found = await glob(filters);
      return { ...found, testFiles: found.testFiles.filter(isWanted) };
    };
  }
}

/** Has files run in the order that `requested` gives, else in that of their paths, and not by past durations. */
export function orderFiles(vitest: Vitest, requested: () => { path: string }[] | undefined): void {
  const { sequence } = vitest.config;
  sequence.sequencer = class extends sequence.sequencer {
    sort(specifications: Specification[]): Specification[] {
      const ranks = new Map(requested()?.map(({ path }, rank) => [path, rank]));
      return specifications.toSorted((a, b) =>
        a.moduleId === b.moduleId
          ? vitest.projects.indexOf(a.project) - vitest.projects.indexOf(b.project)
          : (ranks.get(a.moduleId) ?? 0) - (ranks.get(b.moduleId) ?? 0) || (a.moduleId < b.moduleId ? -1 : 1)
      );
    }
  };
}
