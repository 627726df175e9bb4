// A scratch project, and Heni driven in it as a user would drive it.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Report } from "../../src/report/types.ts";
import { isPresent, nodeModules, type PackageSet, PATH } from "./toolchains.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(REPOSITORY, "cli.ts");

/** The program and arguments that run this checkout's Heni. */
export const heni = (...args: string[]): string[] => [Deno.execPath(), "run", "-A", "--no-config", CLI, ...args];

export type Files = Record<string, string | Uint8Array>;
type Environment = Record<string, string>;

export class Project {
  /** Holds the project, and whatever a test wants outside the source root. */
  readonly scratch = fs.realpathSync(Deno.makeTempDirSync({ prefix: "scratch-" }));
  readonly root = join(this.scratch, "café project");
  /** A folder beside the project, for what its tests write outside it. */
  readonly outside = join(this.scratch, "outside");
  #runs = 0;

  /** A file that starts with `#!` is made executable. */
  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      const executable = typeof content === "string" && content.startsWith("#!");
      fs.mkdirSync(dirname(this.path(path)), { recursive: true });
      fs.writeFileSync(this.path(path), content, { mode: executable ? 0o755 : 0o644 });
    }
    return this;
  }

  path(path: string): string {
    return join(this.root, path);
  }

  link(path: string, target: string): this {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true });
    fs.symlinkSync(target, this.path(path));
    return this;
  }

  /** Gives the project a `node_modules` with the test frameworks. */
  frameworks(set: PackageSet = "current"): this {
    return this.link("node_modules", nodeModules(set));
  }

  manifest(body: object): this {
    return this.write({ "heni.json": JSON.stringify({ schemaVersion: 1, ...body }, null, 2) });
  }

  /** Writes `heni.config.ts`: `body` is the argument of `defineConfig`, and the builders are `h`. */
  config(body: string): this {
    const text = `import * as h from "@heni/cli/config";\nexport default h.defineConfig(${body});\n`;
    return this.write({ "heni.config.ts": text });
  }

  spawn(args: string[], env: Environment = {}, stdin: "null" | "piped" = "null"): Deno.ChildProcess {
    const [program, ...words] = heni(...args);
    return new Deno.Command(program, {
      args: words,
      cwd: this.root,
      env: { NO_COLOR: "1", GITHUB_ACTIONS: "", PATH, ...env },
      stdin,
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  heni(args: string[], env?: Environment) {
    return finished(this.spawn(args, env));
  }

  run(args: string[] = [], env?: Environment) {
    return this.campaign(["run", ...args], env);
  }

  /** A command that makes a report. It must leave the checkout as it was. */
  async campaign(args: string[], env?: Environment) {
    const output = join(this.scratch, `output-${++this.#runs}`);
    const before = fingerprint(this.root);
    const outcome = await this.heni([...args, "--output", output, "--json"], env);
    assert.deepEqual(fingerprint(this.root), before, "the checkout changed");
    assert.match(outcome.stdout, /^\{/, `no report (exit ${outcome.code}): ${outcome.stderr}`);
    return { ...outcome, output, ...digest(outcome.stdout) };
  }
}

/** A test in a scratch project. Without all it `needs` (see `isPresent`) it is skipped, but never in CI. */
export function scenario(name: string, body: (project: Project) => void | Promise<void>, needs: string[] = []): void {
  const missing = Deno.env.get("CI") ? [] : needs.filter((need) => !isPresent(need));
  Deno.test({
    name: missing.length > 0 ? `${name} (needs ${missing.join(", ")})` : name,
    ignore: missing.length > 0,
    async fn() {
      const project = new Project();
      for (const folder of [project.root, project.outside]) fs.mkdirSync(folder);
      try {
        await body(project);
      } finally {
        fs.rmSync(project.scratch, { recursive: true, force: true });
      }
    },
  });
}

export async function finished(child: Deno.ChildProcess) {
  const { code, stdout, stderr } = await child.output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** A report, with its verdicts and reasons by case. */
export function digest(json: string) {
  const report: Report = JSON.parse(json);
  const { status, results, selectedIds } = report.result;
  assert.deepEqual(results.map((result) => result.caseId), selectedIds, "each selected case is reported once");
  const verdicts: Record<string, string> = Object.fromEntries(results.map((result) => [result.caseId, result.verdict]));
  const reasons = Object.fromEntries(results.map((result) => [result.caseId, result.reason]));
  return { report, status, results, verdicts, reasons };
}

/** Compares verdicts, and shows the reasons if they differ. */
export function assertVerdicts(run: ReturnType<typeof digest>, expected: Record<string, string>): void {
  const surprises = run.results.filter(({ caseId, verdict }) => expected[caseId] !== verdict)
    .map(({ caseId, verdict, reason }) => `${caseId}: ${verdict}, not ${expected[caseId]}: ${reason}`);
  assert.deepEqual(run.verdicts, expected, surprises.join("\n") || "a case is missing");
}

export function assertRefused(outcome: { code: number; stderr: string }, ...causes: string[]): void {
  assert.equal(outcome.code, 2, outcome.stderr);
  for (const cause of causes) assert.ok(outcome.stderr.includes(cause), `no "${cause}" in: ${outcome.stderr}`);
  assert.doesNotMatch(outcome.stderr, /Uncaught|^\s+at .*src\/.*:\d+/m);
}

export function fingerprint(directory: string): string[] {
  return fs.readdirSync(directory).sort().flatMap((name) => {
    const path = join(directory, name);
    const facts = fs.lstatSync(path);
    if (facts.isDirectory()) return [`${path} ${facts.mode}`, ...fingerprint(path)];
    const content = facts.isSymbolicLink() ? fs.readlinkSync(path) : facts.isFile() ? fs.readFileSync(path) : "";
    return `${path} ${facts.mode} ${facts.mtimeMs} ${createHash("sha1").update(content).digest("hex")}`;
  });
}

export async function until(condition: () => boolean, what: string, seconds = 30): Promise<void> {
  for (const deadline = Date.now() + seconds * 1000; !condition();) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await new Promise((wake) => setTimeout(wake, 20));
  }
}

export function isRunning(pid: number): boolean {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}
