import { execFileSync } from "node:child_process";
import { finished } from "../tests/support/project.ts";
import { PATH } from "../tests/support/toolchains.ts";

export interface Measurement {
  seconds: number;
  /** Of the process and all its descendants together; and of the largest of them. */
  peakMb: number;
  largestMb: number;
  code: number;
  output: string;
}

export { heni } from "../tests/support/project.ts";

function residentMb(root: number): number[] {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const parent of family) for (const [pid, ppid] of rows) if (ppid === parent) family.add(pid);
  return rows.filter(([pid]) => family.has(pid)).map(([, , kilobytes]) => kilobytes / 1024);
}

/** Runs a command to its end. An exit code above `worstExit` is an error. */
export async function measure([program, ...args]: string[], cwd: string, worstExit = 0): Promise<Measurement> {
  const started = performance.now();
  const env = { PATH, NO_COLOR: "1", GITHUB_ACTIONS: "" };
  const child = new Deno.Command(program, { args, cwd, env, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
  let [peakMb, largestMb] = [0, 0];
  const sampler = setInterval(() => {
    const sizes = residentMb(child.pid);
    peakMb = Math.max(peakMb, sizes.reduce((sum, size) => sum + size, 0));
    largestMb = Math.max(largestMb, ...sizes);
  }, 1000);
  const { code, stdout, stderr } = await finished(child);
  clearInterval(sampler);
  const output = stdout + stderr;
  if (code > worstExit) throw new Error(`${[program, ...args].join(" ")} exited with ${code}:\n${output.slice(-3000)}`);
  return { seconds: (performance.now() - started) / 1000, peakMb, largestMb, code, output };
}

export async function medianSeconds(times: number, once: () => Promise<{ seconds: number }>): Promise<number> {
  const all = [];
  for (let round = 0; round < times; round++) all.push((await once()).seconds);
  return all.sort((a, b) => a - b)[times >> 1];
}

export const figure = (value: number): string => value.toFixed(value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0);

export function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => typeof cell === "number" ? figure(cell) : cell).join(" | ")} |`);
}

export function header(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

/** A directory that goes when the benchmark ends, and new paths in it. */
export function scratchSpace(): { fresh(): string } {
  const directory = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "bench-" }));
  globalThis.addEventListener("unload", () => Deno.removeSync(directory, { recursive: true }));
  let count = 0;
  return { fresh: () => `${directory}/${++count}` };
}
