// The suite, and the build before it, that a project's test script runs.
import { join } from "node:path";
import { recognise } from "./command_line.ts";
import type { Finding } from "./finding.ts";
import type { Folder } from "./folder.ts";
import { COMPUTED, type Scripts, type Step, stepsOf, testScript } from "./scripts.ts";
import { TestSources } from "./test_sources.ts";

const BUILD_SCRIPT = /^(build|compile|transpile|bundle)([:-]|$)/;
const BUILD_PROGRAM = /^(tsc|babel|rollup|tsup|tsdown|esbuild|webpack|swc|unbuild)$/;

export function fromScript(folder: Folder, scripts: Scripts): Finding | undefined {
  const name = testScript(scripts);
  const steps = name ? stepsOf(scripts, name) : [];
  const [first, ...others] = steps.flatMap((step, index) => {
    const found = recognise(step.words, join(folder.path, step.directory ?? "."));
    return found && !step.directory?.match(/^(\.\.|\/)|\0/) ? [{ ...found, step, index }] : [];
  });
  if (!first) return undefined;
  const { runner, options, step, index, isPartial } = first;
  const builds = [
    ...new Map(steps.slice(0, index).flatMap((each) => buildOf(scripts, each)).map((words) => [words.join(" "), words]))
      .values(),
  ];
  const isPretest = builds.length > 1 && scripts.texts.has(`pre${name}`);
  const shown = (words: string[]) => `"${words.join(" ").replaceAll(COMPUTED, "$...")}"`;
  const hasFiles = options.files || !isPartial || (runner !== "mocha" && runner !== "nodeTest");
  return {
    runner,
    options: {
      ...options,
      ...!hasFiles && { files: new TestSources(folder).options(runner)?.files },
      workingDirectory: step.directory,
    },
    build: isPretest ? scripts.commandFor(`pre${name}`) : builds[0],
    foundIn: `the ${name} script of ${scripts.source}`,
    notices: [
      ...isPartial ? [`The config lacks what only a shell can work out in ${shown(step.words)}.`] : [],
      ...others.map((other) => `The config lacks the script's further test command ${shown(other.step.words)}.`),
      ...isPretest
        ? []
        : builds.slice(1).map((words) => `The config lacks the script's further build ${shown(words)}.`),
    ],
  };
}

/** Without the build that precedes them, tests would load stale output and every fault would survive. */
function buildOf(scripts: Scripts, { words, callers, directory }: Step): string[][] {
  const script = callers.find((name) => BUILD_SCRIPT.test(name));
  if (script) return [scripts.commandFor(script)];
  const emits = BUILD_PROGRAM.test(words[0]) && !words.some((word) => /^--noEmit$|\0/i.test(word)) && !directory &&
    !callers.some((name) => /type|lint|check/.test(name));
  if (!emits) return [];
  return [callers.at(-1)!.startsWith("pre") ? scripts.commandFor(callers.at(-1)!) : words];
}
