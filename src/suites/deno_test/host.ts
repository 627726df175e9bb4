// Which settings `adapters/deno_test/warm/` can serve, and how to start it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { HostSettings } from "../../../adapters/deno_test/warm/host.ts";
import type { Launch, SuiteSetting } from "../adapter.ts";
import { ASSETS } from "./assets.ts";
import { spell } from "./flags.ts";
import { invocationOf, operands } from "./invocation.ts";
import { workerPermissions } from "./permissions.ts";

/** Flags that mean the same to the host as to `deno test`. */
const SHARED =
  /^(unstable.*|no-check|no-prompt|(no-)?config|import-map|env-file|conditions|v8-flags|node-modules-.*|vendor|(no-)?lock|cached-only|no-remote|no-npm|cert)$/;
/** Flags that change nothing but which files are found and what is printed. */
const HARMLESS = /^(ignore|shard|hide-stacktraces|trace-leaks)$/;

export async function hostOf(setting: SuiteSetting): Promise<Launch | undefined> {
  const { program, root, cwd, scratch, environment } = setting;
  const line = invocationOf(setting);
  const { flags, configs } = line;
  const permissions = workerPermissions(line, cwd, setting.ignoreTypes ? [scratch] : []);
  // A type check costs many times what a new process does.
  const checksTypes = !flags.some(({ name, value }) => name === "no-check" && !value);
  const sanitizes = environment.DENO_TEST_SANITIZE_OPS || environment.DENO_TEST_SANITIZE_RESOURCES ||
    configs.some(({ test }) => test?.sanitizeOps || test?.sanitizeResources);
  const understood = flags.every(({ name }) => SHARED.test(name) || HARMLESS.test(name));
  if (!permissions || checksTypes || sanitizes || !understood) return undefined;

  const directory = join(scratch, "deno-host");
  Deno.mkdirSync(directory, { recursive: true });
  const listing = [...flags, ...line.permissions].map(spell);
  const settings: HostSettings = { flags: listing, paths: line.paths, root, directory, permissions };
  const module = pathToFileURL(join(await setting.install(ASSETS), "deno_test/warm/host.js"));
  const code = `import { host } from ${JSON.stringify(module)}; await host(${JSON.stringify(settings)});`;
  return {
    program,
    // Unlike `deno run`, `deno eval` finds the config from the working directory, as `deno test` does.
    arguments: [
      "eval",
      ...permissions === "inherit" ? [] : ["--unstable-worker-options"],
      ...flags.filter(({ name }) => SHARED.test(name)).map(spell),
      ...operands(line, [code]),
    ],
    environment: { DENO_NO_UPDATE_CHECK: "1" },
  };
}
