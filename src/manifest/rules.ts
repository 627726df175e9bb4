// What a manifest must satisfy beyond the shape of each of its parts.
import { isBuildRejection } from "../evidence/expectation.ts";
import { didYouMean } from "../nearest.ts";
import type { JsonPath } from "./jsonc.ts";
import type { AdapterSetting, Case, Command, Manifest, Resource } from "./types.ts";

export interface Flaw {
  path: JsonPath;
  message: string;
}

/** A manifest whose malformed parts are holes, so that the rest is still checked. */
export interface Parts {
  commands: Record<string, Command | undefined>;
  resourceNames: unknown[];
  resources: (Resource | undefined)[];
  caseIds: unknown[];
  cases: (Case | undefined)[];
  defaults: Manifest["defaults"];
}

export function adapterOptions(adapter: AdapterSetting): Exclude<AdapterSetting, string> {
  return typeof adapter === "string" ? { name: adapter } : adapter;
}

export function brokenRules(parts: Parts): Flaw[] {
  const flaws: Flaw[] = [];
  const flaw = (path: JsonPath, message: string) => flaws.push({ path, message });
  const known = {
    command: new Set(Object.keys(parts.commands)),
    resource: new Set(parts.resourceNames.map(String)),
  };
  const refer = (path: JsonPath, kind: keyof typeof known, name?: string | null) => {
    if (!name || known[kind].has(name)) return;
    flaw(path, `no ${kind} is named "${name}".${flaws.length < 100 ? didYouMean(name, known[kind]) : ""}`);
  };
  const unique = (values: unknown[], pathOf: (index: number) => JsonPath) => {
    const seen = new Set<unknown>();
    values.forEach((value, index) => {
      if (typeof value === "string" && seen.has(value)) {
        flaw(pathOf(index), `"${value}" is used twice; it must be unique`);
      }
      seen.add(value);
    });
  };
  const checkSuite = (at: JsonPath, suite: NonNullable<Manifest["defaults"]>) => {
    refer([...at, "build"], "command", suite.build);
    refer([...at, "test"], "command", suite.test);
    suite.resources.forEach((name, index) => refer([...at, "resources", index], "resource", name));
    unique(suite.resources, (index) => [...at, "resources", index]);
    const adapter = suite.adapter && adapterOptions(suite.adapter);
    if (adapter && adapter.name === "junit" && !adapter.reports?.length) {
      flaw([...at, "adapter"], 'junit needs "reports": the XML files that the command writes');
    }
  };

  for (const [name, command] of Object.entries(parts.commands)) {
    for (const index of command?.sensitiveArguments.filter((each) => each >= command.arguments.length) ?? []) {
      flaw(["commands", name, "sensitiveArguments"], `there is no argument ${index}; indexes start at 0`);
    }
  }
  unique(parts.resourceNames, (index) => ["resources", index, "name"]);
  parts.resources.forEach((resource, index) => {
    if (!resource) return;
    for (const step of ["setup", "reset", "teardown"] as const) {
      refer(["resources", index, step], "command", resource[step]);
    }
    const prefix = `HENI_RESOURCE_${resource.name}_`;
    const variables = { environment: Object.keys(resource.environment), bind: Object.values(resource.bind) };
    for (const [field, names] of Object.entries(variables)) {
      for (const name of names.filter((each) => !each.startsWith(prefix))) {
        flaw(["resources", index, field], `"${name}" must start with ${prefix}`);
      }
    }
  });
  if (parts.defaults) checkSuite(["defaults"], parts.defaults);
  unique(parts.caseIds, (index) => ["cases", index, "id"]);
  parts.cases.forEach((each, index) => {
    if (!each) return;
    checkSuite(["cases", index], each);
    for (const [field, message] of caseFlaws(each)) flaw(["cases", index, ...field.split(".")], message);
    if (each.expect.kind !== "named-tests") return;
    unique(each.expect.failures, (failure) => ["cases", index, "expect", "failures", failure]);
  });
  return flaws;
}

function* caseFlaws({ edits, expect, build, test, adapter, select }: Case): Generator<[string, string]> {
  if (expect.kind === "control" && edits.length > 0) yield ["edits", "a control has no edits"];
  if (expect.kind !== "control" && edits.length === 0) yield ["edits", "a fault needs at least one edit"];
  if (isBuildRejection(expect) && !build) yield ["build", "a build rejection needs a build command"];
  if (!isBuildRejection(expect) && !test) yield ["test", "only a build rejection may lack a test command"];
  if (expect.kind === "named-tests" && !adapter) {
    yield [
      "adapter",
      "named tests need an adapter: use a suite such as vitest() or heniV1(...), or expect a diagnostic",
    ];
  }
  if (!adapter || adapterOptions(adapter).name !== "heni-v1") return;
  const unchecked = "cannot be checked under heni-v1; remove it, or use a built-in adapter";
  if (select === "expected") yield ["select", `"expected" ${unchecked}`];
  for (const field of ["throws", "message"] as const) {
    if (expect.kind === "named-tests" && expect[field] !== undefined) yield [`expect.${field}`, unchecked];
  }
}
