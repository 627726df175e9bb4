import { createRequire } from "node:module";
import process from "node:process";
import { fileURLToPath } from "node:url";
import type { RunEvent, RunRequest } from "./protocol.ts";

const require = createRequire(import.meta.url);

/** Reports those of the `loaded` files that are the user's originals. */
export function checkoutEvents({ checkout }: Pick<RunRequest, "checkout">, loaded: string[]): RunEvent[] {
  return loaded
    .filter((path) => path.startsWith(`${checkout}/`) && !path.includes("/node_modules/", checkout.length))
    .map((path) => ({ type: "loaded-from-checkout", path }));
}

/** The files that this process has run. Only V8 tells of ES modules without a hook that would change how they load. */
export function loadedFiles(): string[] {
  const paths = new Set(Object.keys(require.cache));
  if (!process.features.inspector) return [...paths];
  const session: import("node:inspector").Session = new (require("node:inspector").Session)();
  session.connect();
  session.post("Profiler.getBestEffortCoverage", (_, scripts) => {
    for (const { url } of scripts?.result ?? []) if (url.startsWith("file:///")) paths.add(fileURLToPath(url));
  });
  session.disconnect();
  return [...paths];
}
