import type { Adapter } from "../adapter.ts";
import { hostOf } from "./host.ts";
import { runDenoTest } from "./run.ts";

export const adapter: Adapter = {
  installHint: "Install Deno 2.4 or later: https://docs.deno.com/runtime/getting_started/installation",
  isolatesFiles: true,
  run: runDenoTest,
  host: hostOf,
};
