import { join } from "node:path";
import { exists } from "../file_info.ts";
import type { Supervisor } from "../process/supervisor.ts";
import { messageOf } from "../refusal.ts";

export interface Proof {
  /** Why there is no barrier. */
  flaw?: string;
  /** Whether it also keeps a file's mode, owner and dates. */
  keepsModes: boolean;
}

const MODE = 0o700;

/** Tries, behind the barrier, changes that must work and changes that must fail. */
export async function proveBarrier(supervisor: Supervisor): Promise<Proof> {
  const directory = join(supervisor.directory, "proof");
  const [inside, kept, made] = ["inside", "kept", "inside/new"].map((name) => join(directory, name));
  const failed = (flaw: string) => ({ flaw, keepsModes: false });
  try {
    Deno.mkdirSync(inside, { recursive: true });
    Deno.writeTextFileSync(kept, "kept");
    const group = supervisor.start({
      program: "/bin/sh",
      arguments: ["-c", `echo >kept; echo >new; echo >inside/new; chmod ${MODE.toString(8)} kept inside/new`],
      cwd: directory,
      environment: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH")}` },
      rules: { write: { "/": false, [inside]: true }, read: { "/": true }, watchesCalls: true },
      onOutput() {},
    });
    await group.exited;
    await group.end();
    group.receipt!.assertStarted();
  } catch (error) {
    return failed(messageOf(error));
  }
  if (Deno.readTextFileSync(kept) !== "kept" || exists(join(directory, "new"))) {
    return failed("a write that must fail went through");
  }
  if (!exists(made)) return failed("a write that must work failed");
  const hasMode = (path: string) => (Deno.statSync(path).mode! & 0o777) === MODE;
  return { keepsModes: hasMode(made) && !hasMode(kept) };
}
