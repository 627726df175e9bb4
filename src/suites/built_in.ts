import type { AdapterName } from "../manifest/types.ts";
import type { Adapter } from "./adapter.ts";

/** Each is loaded only when a campaign uses it. */
export const BUILT_IN: Record<Exclude<AdapterName, "heni-v1">, () => Promise<{ adapter: Adapter }>> = {
  "vitest": () => import("./vitest/mod.ts"),
  "jest": () => import("./jest/mod.ts"),
  "mocha": () => import("./mocha/mod.ts"),
  "node-test": () => import("./node_test/mod.ts"),
  "deno-test": () => import("./deno_test/mod.ts"),
  "bun-test": () => import("./bun_test/mod.ts"),
  "pytest": () => import("./pytest/mod.ts"),
  "go-test": () => import("./go_test/mod.ts"),
  "cargo-test": () => import("./cargo_test/mod.ts"),
  "junit": () => import("./junit/mod.ts"),
};
