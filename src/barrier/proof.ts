import { join } from "node:path";
import { exists } from "../file_info.ts";
import type { Supervisor } from "../process/supervisor.ts";
import { messageOf } from "../refusal.ts";

/** Tries, behind the barrier, a write that must work and two that must fail. Gives what went wrong, if anything. */
export async function barrierFlaw(supervisor: Supervisor): Promise<string | undefined> {
  const directory = join(supervisor.directory, "proof");
  const [inside, kept] = ["inside", "kept"].map((name) => join(directory, name));
  Deno.mkdirSync(inside, { recursive: true });
  Deno.writeTextFileSync(kept, "kept");
  try {
    const group = supervisor.start({
      program: "/bin/sh",
      arguments: ["-c", "echo >kept; echo >new; echo >inside/new"],
      cwd: directory,
      environment: {},
      rules: { write: { "/": false, [inside]: true }, read: { "/": true } },
      onOutput() {},
    });
    await group.exited;
    await group.end();
    group.assertStarted();
  } catch (error) {
    return messageOf(error);
  }
  if (Deno.readTextFileSync(kept) !== "kept" || exists(join(directory, "new"))) {
    return "A write that must fail went through";
  }
  return exists(join(inside, "new")) ? undefined : "A write that must work failed";
}
