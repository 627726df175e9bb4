// Mistakes in a config that the manifest's schema would not see, or could not put in the config's own words.
import { Refusal } from "../refusal.ts";
import type { Config, SuiteChoice } from "./types.ts";

/** A manifest's fields that compiling fills in, and would overwrite, with what a config has in their place. */
const MANIFEST_FIELDS = {
  commands: "test and build",
  defaults: "test, build and resources",
  execution: "workers",
  sourcePolicy: "include, exclude and follow",
};

export function isRecord(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function checkConfig(config: Config): void {
  for (const [field, own] of Object.entries(MANIFEST_FIELDS)) {
    if (field in config) throw new Refusal(`${field} belongs in a JSON manifest. A config has ${own}.`);
  }
  if (config.cases !== undefined && !Array.isArray(config.cases)) {
    throw new Refusal("cases must be a list of fault(...) and control(...).");
  }
  if (typeof (config.sourceRoot ?? ".") !== "string") throw new Refusal("sourceRoot must be a path, as a string.");
  checkSuiteChoice(config);
}

export function checkSuiteChoice(choice: SuiteChoice): void {
  const { test, build, resources = [] } = choice;
  if (test !== undefined && !isRecord(test)) {
    throw new Refusal('test must be the result of a call, such as vitest() or command("npm", ["test"]).');
  }
  if (build !== undefined && (!isRecord(build) || "adapter" in build)) {
    throw new Refusal('build must be a command, such as command("npm", ["run", "build"]).');
  }
  if ("adapter" in choice) {
    throw new Refusal("adapter belongs in a JSON manifest. In a config, test is a suite such as heniV1(command(...)).");
  }
  if (![resources].flat().every(isRecord)) throw new Refusal("resources must be a list of what resource(...) returns.");
}
