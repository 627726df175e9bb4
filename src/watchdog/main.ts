// The watchdog's process. It runs errands until the engine dismisses it or is gone; in that case it tidies up.
import { messageOf } from "../refusal.ts";
import { removeTemporaryDirectory } from "../workspace/temporary.ts";
import { errandsFor } from "./errands.ts";
import { processTable } from "./processes.ts";
import { linesOf, type Reply, type Request } from "./watchdog.ts";

/** A program that the engine started may still be writing there. */
const REMOVAL_TRIES = 20;

for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, () => {});
const [directory, mark] = Deno.args;
const errands = errandsFor(await processTable(), Number(mark));
const replies = Deno.stdout.writable.getWriter();

for await (const line of linesOf(Deno.stdin.readable)) {
  const { id, errand, input }: Request = JSON.parse(line);
  if (errand === "dismiss") Deno.exit(0);
  const reply: Reply = await Promise.try(errands[errand] as (input: unknown) => unknown, input)
    .then((value) => ({ id, value }), (error) => ({ id, error: messageOf(error) }));
  // An engine that has gone shows in the end of its requests.
  if (id !== undefined) await replies.write(new TextEncoder().encode(JSON.stringify(reply) + "\n")).catch(() => {});
}

await errands.endProcesses().catch(() => {});
for (let tries = 0; tries < REMOVAL_TRIES; tries++) {
  await removeTemporaryDirectory(directory).then(
    () => Deno.exit(0),
    () => new Promise((wake) => setTimeout(wake, 100)),
  );
}
Deno.exit(1);
