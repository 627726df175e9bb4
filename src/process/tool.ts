import { Buffer } from "node:buffer";
import { sendSignal } from "./signals.ts";

export interface ToolOptions {
  cwd?: string;
  /** Added to Heni's own environment. */
  environment?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
}

export interface ToolOutcome {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a short program on Heni's own behalf, such as `git` or `cp`. A user's commands go through the supervisor. */
export async function runTool(program: string, args: string[], options: ToolOptions = {}): Promise<ToolOutcome> {
  const { cwd, environment: env, input, signal } = options;
  const stdin = input === undefined ? "null" : "piped";
  signal?.throwIfAborted();
  // In a group of its own, Ctrl-C does not fail it half way.
  const settings = { args, cwd, env, stdin, stdout: "piped", stderr: "piped", detached: true } as const;
  const child = new Deno.Command(program, settings).spawn();
  const stop = () => sendSignal(-child.pid, "SIGKILL");
  signal?.addEventListener("abort", stop);
  // A program that stops reading says why with its exit code.
  if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output().finally(() => signal?.removeEventListener("abort", stop));
  signal?.throwIfAborted();
  return { code, stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString() };
}

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Runs the lines of a POSIX shell script, and throws if one fails. */
export async function runScript(lines: string[], options: Omit<ToolOptions, "input"> = {}): Promise<void> {
  if (lines.length === 0) return;
  const { code, stderr } = await runTool("/bin/sh", ["-e"], { ...options, input: lines.join("\n") + "\n" });
  if (code !== 0) throw new Error(stderr.trim().split("\n").slice(0, 3).join("\n") || `sh exited with ${code}`);
}
