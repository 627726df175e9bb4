// Starts a command behind the barrier, on either system.
import { HELPER_ENVIRONMENT, helperArguments } from "../launch/own_files.ts";
import type { GroupLaunch } from "../process/group.ts";
import { type Handover, PASSED_ON, STARTED } from "./handover.ts";
import { seatbeltArguments } from "./seatbelt.ts";

/** The launch that runs `launch` under the rules. `receipt` is a path that nothing else uses. */
export function behindBarrier(launch: GroupLaunch, terms: Omit<Handover, "cwd">): GroupLaunch {
  const { program, cwd, environment } = launch;
  const { rules, receipt } = terms;
  const command = [program, ...launch.arguments];
  if (Deno.build.os === "darwin") {
    const script = `[ -x "$(command -v "$1")" ] && printf ${STARTED} >"$0" && exec "$@"`;
    const sandbox = seatbeltArguments({ ...rules, write: { ...rules.write, [receipt]: true } });
    const words = [...sandbox, "/bin/sh", "-c", script, receipt, ...command];
    return { ...launch, program: "/usr/bin/sandbox-exec", arguments: words };
  }
  const passed = Object.entries(environment).map(([name, value]) => [PASSED_ON + name, value]);
  const handover: Handover = { ...terms, cwd };
  return {
    ...launch,
    program: Deno.execPath(),
    arguments: [...helperArguments("src/barrier/entry"), JSON.stringify(handover), ...command],
    cwd: "/",
    environment: { ...Deno.env.toObject(), ...HELPER_ENVIRONMENT, ...Object.fromEntries(passed) },
  };
}
