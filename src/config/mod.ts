/**
 * The builders of a `heni.config.ts`. They are pure, return plain data and depend on nothing.
 *
 * @module
 */
export { testId } from "../evidence/test_id.ts";
export type { AdapterName, AdapterSetting, Edit, Expectation } from "../manifest/types.ts";
export * from "./cases.ts";
export * from "./edits.ts";
export * from "./expectations.ts";
export * from "./suites.ts";
export type * from "./types.ts";
