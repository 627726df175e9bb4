import { resolve } from "node:path";
import { messageOf, Refusal } from "../refusal.ts";
import { checkConfig, checkSuiteChoice, isRecord } from "./mistakes.ts";
import { plainEdits } from "./plain_edits.ts";
import type { CaseSpec, CommandSpec, Config, ResourceSpec, SuiteChoice } from "./types.ts";

/**
 * Turns a config into the data of a manifest, for the manifest's schema to judge. A run does not check types, so
 * whatever is unknown or malformed is passed on, to be reported there with its place.
 */
export function draftManifest(config: Config, directory: string): unknown {
  checkConfig(config);
  const {
    test,
    build,
    select,
    resources,
    cases = [],
    sourceRoot,
    include,
    exclude,
    follow,
    writable,
    workers,
    ...unknown
  } = config;
  const names = new Names();
  const defaults = names.suite(config);
  const root = resolve(directory, sourceRoot ?? ".");

  const draftCase = (spec: CaseSpec) => {
    if (!isRecord(spec)) return spec;
    try {
      checkSuiteChoice(spec);
      const suite = names.suite({
        test: spec.test ?? test,
        build: spec.build ?? build,
        resources: spec.resources ?? resources,
      });
      const narrows = suite.adapter !== undefined && suite.adapter !== "heni-v1";
      const edits = Array.isArray(spec.edits) ? plainEdits(spec.edits, root) : spec.edits;
      return { ...spec, ...suite, edits, select: spec.select ?? (narrows ? select : undefined) };
    } catch (error) {
      if (error instanceof Deno.errors.NotCapable) throw error;
      throw new Refusal(`case "${spec.id}": ${messageOf(error)}`);
    }
  };
  const drafted = cases.map(draftCase);
  return {
    ...unknown,
    schemaVersion: 1,
    sourceRoot,
    sourcePolicy: { includes: include, excludes: exclude, follow },
    writable,
    commands: names.commands,
    resources: [...names.resources.values()],
    execution: { workers },
    defaults,
    cases: drafted,
  };
}

/** Gives each distinct command and resource one entry, named in order of first use. */
class Names {
  readonly commands: Record<string, CommandSpec> = {};
  /** By content, so that two resources of one name both reach the manifest and are refused there. */
  readonly resources = new Map<string, object>();
  readonly #commandNames = new Map<string, string>();
  readonly #uses = new Map<string, number>();

  suite({ test, build, resources = [] }: SuiteChoice) {
    const named = test && "adapter" in test ? test : undefined;
    return {
      build: this.#command("build", build),
      test: this.#command("test", named?.command ?? test as CommandSpec | undefined),
      adapter: named?.adapter,
      resources: [resources].flat().map((resource) => this.#resource(resource)),
    };
  }

  #command(purpose: string, command: CommandSpec | undefined): string | undefined {
    if (command === undefined) return undefined;
    const key = purpose + JSON.stringify(command);
    if (!this.#commandNames.has(key)) {
      const use = (this.#uses.get(purpose) ?? 0) + 1;
      const name = use === 1 ? purpose : `${purpose}-${use}`;
      this.#uses.set(purpose, use);
      this.#commandNames.set(key, name);
      this.commands[name] = command;
    }
    return this.#commandNames.get(key);
  }

  #resource(resource: ResourceSpec): string {
    const steps = (["setup", "reset", "teardown"] as const)
      .map((step) => [step, this.#command(`${resource.name}-${step}`, resource[step])]);
    const entry = { ...resource, ...Object.fromEntries(steps) };
    this.resources.set(JSON.stringify(entry), entry);
    return resource.name;
  }
}
