// Knows a framework in a script's command, and keeps the files, flags and variables that decide what its tests do.
import { basename, join } from "node:path";
import type { SuiteOptions } from "../../config/types.ts";
import { exists } from "../../file_info.ts";
import type { Framework } from "./finding.ts";
import { COMPUTED } from "./scripts.ts";

export interface Recognised {
  runner: Framework;
  options: SuiteOptions;
  /** Whether a word was left out because only a shell could work it out. */
  isPartial: boolean;
}

interface Dialect {
  /** Flags whose value may be the next word, and could be taken for a file. */
  valued: string;
  /** Flags about reports, coverage and watching, with a value that may be the next word, and with none. */
  droppedValued: string;
  dropped: string;
}

const DIALECTS: Record<Framework, Dialect> = {
  vitest: {
    valued: "c config r root dir project exclude t testNamePattern environment mode workspace",
    droppedValued: "reporter outputFile.* bail retry shard maxWorkers coverage\\.(provider|reporter|include|exclude)",
    dropped: "w (no-)?watch run ui coverage.* silent u update passWithNoTests changed (no-)?color",
  },
  jest: {
    valued:
      "c config rootDir roots projects selectProjects env t test[A-Z].* setupFiles.* global(Setup|Teardown) preset",
    droppedValued: "reporters outputFile w maxWorkers shard coverage[A-Z].* collectCoverageFrom testResultsProcessor",
    dropped:
      "watch.* coverage collectCoverage ci i runInBand verbose silent colors? b bail u updateSnapshot o onlyChanged passWithNoTests forceExit detectOpenHandles json",
  },
  mocha: {
    valued:
      "r require file config package ignore exclude g grep f fgrep u ui import loader extension n node-option p project",
    droppedValued: "R reporter O reporter-options? j jobs retries s slow watch-(files|ignore)",
    dropped: "w watch b bail c colors? C no-colors? parallel forbid-only inline-diffs full-trace",
  },
  nodeTest: {
    valued:
      "r require import (experimental-)?loader env-file.* C conditions test-(name|skip)-pattern test-global-setup",
    droppedValued: "test-reporter.* test-coverage-.* test-concurrency test-shard watch-path",
    dropped: "test watch experimental-test-coverage test-update-snapshots",
  },
  denoTest: {
    valued: "c config import-map preload require filter cert",
    droppedValued: "reporter junit-path retry shard",
    dropped: "watch.* coverage.* clean parallel fail-fast q quiet permit-no-files",
  },
  bunTest: {
    valued: "r preload c config t test-name-pattern env-file",
    droppedValued: "reporter.* coverage-.* retry rerun-each",
    dropped: "watch coverage bail u update-snapshots dots",
  },
  pytest: {
    valued: "c k m o p W ignore.* deselect rootdir confcutdir",
    droppedValued: "n numprocesses dist cov cov-(report|config|fail-under) junit-?xml maxfail durations tb color",
    dropped: "v+ q+ x exitfirst verbose quiet cov-(branch|append) r[a-zA-Z]+",
  },
  goTest: {
    valued: "run skip tags modfile overlay",
    droppedValued: "count cover(profile|mode|pkg)",
    dropped: "v json cover failfast",
  },
  cargoTest: { valued: ".*", droppedValued: "color j jobs", dropped: "v+ verbose q quiet no-fail-fast nocapture" },
};

const SUBCOMMANDS: Record<string, Framework> = { deno: "denoTest", bun: "bunTest", go: "goTest", cargo: "cargoTest" };

/** Wrappers and launchers may stand before the framework. `cwd` is where the command runs. */
export function recognise(words: string[], cwd: string): Recognised | undefined {
  if (/^(echo|printf|rm|rimraf|mkdir|eslint|prettier)$/.test(words[0]) || words.includes("install")) return undefined;
  for (let at = 0; at < words.length; at++) {
    const start = startAt(words, at);
    if (!start) continue;
    const { runner, rest, executable, lead = [] } = start;
    const before = words.slice(0, at);
    const variables = before.flatMap((word) => [...word.matchAll(/^(\w+)=(.*)$/gs)].map(([, ...pair]) => pair));
    const environment = Object.fromEntries(variables.filter(([, value]) => !value.includes(COMPUTED)));
    // In `node --flag node_modules/.bin/jest` the flags are Node's.
    const nodeFlags = words[at].includes("/") && before.includes("node")
      ? before.slice(before.indexOf("node") + 1)
      : [];
    if (nodeFlags.length > 0) environment.NODE_OPTIONS = [environment.NODE_OPTIONS ?? [], nodeFlags].flat().join(" ");
    const { files, flags } = sorted(rest, DIALECTS[runner], cwd);
    const all = [...lead, ...flags];
    const options = {
      executable,
      files: files[0] ? files : undefined,
      arguments: all[0] ? all : undefined,
      environment,
    };
    return { runner, options, isPartial: words.some((word) => word.includes(COMPUTED)) };
  }
}

function startAt(
  words: string[],
  at: number,
): { runner: Framework; rest: string[]; executable?: string; lead?: string[] } | undefined {
  const program = basename(words[at]).replace(/\.[cm]?js$|@[\w.]+$/, "");
  const rest = words.slice(at + 1);
  if (program === "vitest") return { runner: "vitest", rest: /^(run|watch|dev)$/.test(rest[0]) ? rest.slice(1) : rest };
  if (program === "jest") return { runner: "jest", rest };
  if (program === "mocha" || program === "_mocha") return { runner: "mocha", rest };
  if (program === "ts-mocha") return { runner: "mocha", rest, executable: program };
  if (program === "pytest" || program === "py.test") {
    // Unlike its own script, `python -m pytest` can import from the current directory.
    const isModule = words[at - 1] === "-m" && /^python[\d.]*$/.test(words[at - 2]);
    return { runner: "pytest", rest, ...isModule && { executable: words[at - 2], lead: ["-m", "pytest"] } };
  }
  if (/^(node|tsx)$/.test(program) && rest.includes("--test")) {
    return { runner: "nodeTest", rest, lead: program === "tsx" ? ["--import", "tsx"] : [] };
  }
  if (rest[0] !== "test") return undefined;
  if (/^(react-scripts|craco|react-app-rewired)$/.test(program)) {
    return { runner: "jest", rest: rest.slice(1), executable: program, lead: ["test"] };
  }
  return Object.hasOwn(SUBCOMMANDS, program) ? { runner: SUBCOMMANDS[program], rest: rest.slice(1) } : undefined;
}

function sorted(words: string[], dialect: Dialect, cwd: string): { files: string[]; flags: string[] } {
  const isAmong = (word: string, names: string) => new RegExp(`^--?(${names.replaceAll(" ", "|")})(=|$)`).test(word);
  const [files, flags]: string[][] = [[], []];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const hasNext = !word.includes("=") && /^[^-]/.test(words[index + 1] ?? "");
    const isPath = /^[^-]/.test(word) && (/\*|\.\.\.$/.test(word) || exists(join(cwd, word)));
    if (isAmong(word, dialect.droppedValued)) index += hasNext ? 1 : 0;
    else if (isAmong(word, dialect.dropped) || word.includes(COMPUTED)) continue;
    else if (isAmong(word, dialect.valued) && hasNext) {
      if (!words[++index].includes(COMPUTED)) flags.push(word, words[index]);
    } else (isPath && dialect !== DIALECTS.cargoTest ? files : flags).push(word);
  }
  return { files, flags: flags.at(-1) === "--" ? flags.slice(0, -1) : flags };
}
