// The engine process: carries out one command with the permissions that the launcher gave it.
import { type Invocation, scopeFile, STOP_SIGNALS, WIDER_SCOPE_EXIT } from "../launch/launch.ts";
import { messageOf } from "../refusal.ts";
import { type CommandContext, WiderScope } from "./command.ts";
import { Channel } from "./terminal.ts";

const PARENT_POLL_MS = 50;
/** Ctrl-C reaches the engine twice, from the terminal and from the launcher; only a later one means "now". */
const SECOND_STOP_MS = 1500;

const invocation: Invocation = JSON.parse(Deno.args[0]);
if (invocation.nodeOptions === undefined) Deno.env.delete("NODE_OPTIONS");
else Deno.env.set("NODE_OPTIONS", invocation.nodeOptions);
const [stdout, stderr] = [Deno.stdout, Deno.stderr].map((target) => new Channel(target, invocation.flags.color));
const stopper = new AbortController();
let stoppedAt: number | undefined;

// Where the engine leaves at once, the watchdog ends its commands and removes its workspaces.
setInterval(() => Deno.ppid === invocation.launcherPid || Deno.exit(137), PARENT_POLL_MS);
for (const signal of STOP_SIGNALS) {
  Deno.addSignalListener(signal, () => {
    if (performance.now() - (stoppedAt ??= performance.now()) > SECOND_STOP_MS) Deno.exit(130);
    stopper.abort();
  });
}

function fail(error: unknown): number {
  if (stopper.signal.aborted) return 130;
  if (error instanceof WiderScope) {
    Deno.mkdirSync(invocation.temporaryDirectory, { mode: 0o700 });
    Deno.writeTextFileSync(scopeFile(invocation), JSON.stringify(error.scope));
    return WIDER_SCOPE_EXIT;
  }
  const text = Deno.env.get("HENI_DEBUG")
    ? Deno.inspect(error)
    : messageOf(error instanceof SuppressedError ? error.suppressed : error);
  stderr.error(text);
  return 2;
}

// Deno's own exit code for these is 1, which would read as a trustworthy failure.
globalThis.addEventListener("unhandledrejection", (event) => Deno.exit(fail(event.reason)));
globalThis.addEventListener("error", (event) => Deno.exit(fail(event.error)));

/** Each file in `commands/` is an entry point that ends with this, so that a command loads only what it needs. */
export async function carryOut(execute: (context: CommandContext) => Promise<number>): Promise<never> {
  Deno.exit(await execute({ ...invocation, stdout, stderr, signal: stopper.signal }).catch(fail));
}
