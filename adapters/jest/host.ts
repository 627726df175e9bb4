// The warm host: Jest's own command line reads the config and finds the tests, and its sequencer then serves requests.
import "../js/isolation/v8_settings.ts";
import { createRequire } from "node:module";
import process from "node:process";
import type { GlobalConfig } from "./types.ts";

/** Jest 29 does not show a sequencer the global config. */
export let globalConfig: GlobalConfig;

// The arguments are the folder of the `jest` package, then Jest's own.
const program = `${process.argv[2]}/bin/jest.js`;
const configs = createRequire(createRequire(program).resolve("@jest/core"))("jest-config");
const { readConfigs } = configs;
configs.readConfigs = async (...parameters: unknown[]) => {
  const read = await readConfigs(...parameters);
  globalConfig = read.globalConfig;
  return read;
};

process.argv.splice(1, 2, program);
createRequire(program)(program);
