// Finds how a project runs its tests. What it says itself counts for more than what its files suggest.
import { basename, dirname, join } from "node:path";
import { isFrameworkConfig, isTestFile } from "../../file_kinds.ts";
import { DENO_CONFIGS } from "../../project_file.ts";
import { Refusal } from "../../refusal.ts";
import type { Finding } from "./finding.ts";
import type { Folder } from "./folder.ts";
import { fromScript } from "./from_script.ts";
import { scriptsOf, testScript } from "./scripts.ts";
import { TestSources } from "./test_sources.ts";

const PROJECT_FILE = /^(package\.json|deno\.jsonc?|pyproject\.toml|go\.mod|Cargo\.toml)$/;
const NO_MEMBER = /(^|\/)(\.[^/]+|examples?|docs?|vendor|dist|templates?|bench(marks?)?)\//;

const PYTEST_MARKS: [string, RegExp][] = [
  ["pytest.ini", /^/],
  ["pytest.toml", /^/],
  ["conftest.py", /^/],
  ...["pyproject.toml", "setup.cfg", "tox.ini", "setup.py"].map((name): [string, RegExp] => [name, /\bpytest\b/]),
];

/** A file, and the command that runs the tests of a project that has it. */
const PLAIN_COMMANDS: [RegExp, string[]][] = [
  [/\.cabal$|^cabal\.project$/, ["cabal", "test", "all"]],
  [/^pom\.xml$/, ["mvn", "--batch-mode", "test"]],
  [/^gradlew$/, ["./gradlew", "test"]],
  [/^build\.gradle(\.kts)?$/, ["gradle", "test"]],
  [/^mix\.exs$/, ["mix", "test"]],
  [/^Package\.swift$/, ["swift", "test"]],
  [/\.(sln|csproj)$/, ["dotnet", "test"]],
  [/^test\.sh$/, ["sh", "test.sh"]],
];

export function detect(folder: Folder): Finding {
  const own = stated(folder);
  if (own) return own;
  const members = membersOf(folder);
  const rest = folder.without([...members.keys()]);
  const hasOwnTests = members.size === 0 || rest.files.some((path) => /[._-](test|spec)\.\w+$|^tests?[/.]/.test(path));
  const finding = (hasOwnTests ? suggested(rest) : joined(folder, members)) ?? plain(folder);
  const names = [...members.keys()].join(", ");
  const advice = `The packages ${names} each have their own way to run tests. Run "heni init" in one of them`;
  if (finding) {
    const isCoarse = members.size > 0 && Array.isArray(finding.runner);
    return isCoarse ? { ...finding, notices: [`${advice} to get named tests.`] } : finding;
  }
  throw new Refusal(
    members.size > 0
      ? `${advice}.`
      : `No tests were found in ${folder.path}. Run "heni init" at the top of a project ` +
        'that has some, or write heni.config.ts yourself, with test: command("PROGRAM", ["ARGUMENT"]).',
  );
}

/** From the test script, or from a configuration that covers the whole folder. */
function stated(folder: Folder): Finding | undefined {
  const scripted = scriptsOf(folder).values().map((scripts) => fromScript(folder, scripts)).find(Boolean);
  if (scripted) return scripted;
  const config = folder.files.find((path) => /^((vitest|jest)\.(config|workspace)|\.mocharc)\.\w+$/.test(path));
  const { jest, mocha } = folder.json("package.json");
  const runner =
    (/vitest|jest|mocha/.exec(config ?? "")?.[0] ?? (jest ? "jest" : mocha && "mocha")) as Finding["runner"];
  if (runner) return { runner, foundIn: config ?? "package.json" };
  // Beside a package.json with tests of its own, these may be its native parts.
  if (testScript(scriptsOf(folder)[0]) && !new TestSources(folder).isEmpty) return undefined;
  if (folder.has("go.mod", "go.work")) return { runner: "goTest", foundIn: folder.has("go.mod", "go.work")! };
  const pytest = PYTEST_MARKS.find(([name, mark]) => folder.has(name) && mark.test(folder.text(name)));
  if (pytest) return { runner: "pytest", foundIn: pytest[0] };
  if (folder.has("Cargo.toml")) {
    const isWorkspace = /^\s*\[workspace\]/m.test(folder.text("Cargo.toml"));
    return { runner: "cargoTest", foundIn: "Cargo.toml", options: isWorkspace ? { arguments: ["--workspace"] } : {} };
  }
  const denoFile = folder.has(...DENO_CONFIGS);
  return denoFile && folder.json(denoFile).workspace ? { runner: "denoTest", foundIn: denoFile } : undefined;
}

/** From the test files and the dependencies. */
function suggested(folder: Folder): Finding | undefined {
  const sources = new TestSources(folder);
  const imported = sources.imported();
  if (imported) return imported;
  const runner = (["vitest", "jest", "mocha"] as const).find((name) => folder.dependsOn(name));
  const isOwn = !sources.isEmpty || !folder.above;
  if (runner && isOwn) {
    return { runner, foundIn: "the dependencies", options: runner === "mocha" ? sources.options(runner) : {} };
  }
  const script = testScript(scriptsOf(folder)[0]);
  if (script && !sources.isEmpty) return undefined;
  const used = sources.used();
  if (used) return used;
  const python = folder.files.find((path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path));
  if (python) return { runner: "pytest", foundIn: python };
  const go = folder.above && folder.files.find((path) => path.endsWith("_test.go"));
  if (go) return { runner: "goTest", foundIn: go };
  const runtime = script || !isOwn ? undefined : folder.has(...DENO_CONFIGS, "bunfig.toml", "bun.lock", "bun.lockb");
  return runtime ? { runner: runtime.startsWith("deno") ? "denoTest" : "bunTest", foundIn: runtime } : undefined;
}

/** The projects below a folder that have tests, by their paths. */
function membersOf(folder: Folder): Map<string, Finding> {
  const paths = folder.files.filter((path) =>
    path.includes("/") && PROJECT_FILE.test(basename(path)) && !NO_MEMBER.test(path) && !isTestFile(path)
  ).map((path) => dirname(path));
  const members = new Map<string, Finding>();
  for (const path of new Set(paths)) {
    const member = folder.child(path);
    const finding = stated(member) ?? suggested(member);
    if (finding) members.set(path, finding);
  }
  return members;
}

/** One suite for the packages of a monorepo, where that runs what each would run. */
function joined(folder: Folder, members: Map<string, Finding>): Finding | undefined {
  const [[path, first] = []] = members;
  if (!first) return undefined;
  const foundIn = `${first.foundIn}, in ${path}`;
  if (members.size === 1) {
    const workingDirectory = join(path!, first.options?.workingDirectory ?? ".");
    return { ...first, foundIn, options: { ...first.options, workingDirectory } };
  }
  const { runner } = first;
  const isBare = ({ runner: own, build, options = {} }: Finding) =>
    own === runner && !build && !options.arguments && !options.executable && !options.workingDirectory &&
    Object.keys(options.environment ?? {}).length === 0;
  if (!members.values().every(isBare) || runner === "cargoTest") return undefined;
  if (runner === "goTest") return { runner, foundIn };
  if (runner === "jest") return { runner, foundIn, options: { arguments: ["--projects", ...members.keys()] } };
  if (members.keys().some((member) => isConfigured(folder.child(member)))) return undefined;
  const files = [...members].flatMap(([member, { options }]) =>
    (options?.files ?? [runner === "mocha" ? "test" : "."]).map((file) => join(member, file))
  );
  return { runner, foundIn, options: { files } };
}

function isConfigured(folder: Folder): boolean {
  return Boolean(folder.json("package.json").mocha) || folder.files.some(isFrameworkConfig);
}

function plain(folder: Folder): Finding | undefined {
  for (const scripts of scriptsOf(folder)) {
    const name = testScript(scripts) ?? (/makefile$/i.test(scripts.source) && scripts.texts.has("check") && "check");
    if (name) return { runner: scripts.commandFor(name), foundIn: scripts.source };
  }
  for (const [pattern, runner] of PLAIN_COMMANDS) {
    const foundIn = folder.files.find((path) => !path.includes("/") && pattern.test(path));
    if (foundIn) return { runner, foundIn };
  }
}
