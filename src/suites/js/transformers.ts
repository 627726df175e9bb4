import type { SuiteSetting } from "../adapter.ts";

/** Variables for the hooks that teach Node to load other languages. */
export function transformerEnvironment({ ignoreTypes }: Pick<SuiteSetting, "ignoreTypes">): Record<string, string> {
  // The cache of `@babel/register` goes by dates, and is shared.
  return { BABEL_DISABLE_CACHE: "1", ...ignoreTypes && { TS_NODE_TRANSPILE_ONLY: "true" } };
}
