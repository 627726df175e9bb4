import type { z } from "../deps/zod.ts";
import { didYouMean } from "../nearest.ts";
import { Refusal } from "../refusal.ts";
import type { JsonDocument, JsonPath } from "./jsonc.ts";
import { brokenRules, type Flaw, type Parts } from "./rules.ts";
import { caseSchema, commandSchema, manifestSchema, MOST_CASES, resourceSchema } from "./schema.ts";
import type { Manifest } from "./types.ts";

const MOST_SHOWN = 50;

type Fields = Record<PropertyKey, unknown>;
const fieldsOf = (value: unknown): Fields => typeof value === "object" && value !== null ? value as Fields : {};
const itemsOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];

/**
 * The manifest that `value` describes, with its defaults; or one refusal that lists every flaw with its place in the
 * `origin`: a line of a JSON file, or a field as a config names it.
 */
export function validateManifest(value: unknown, name: string, origin?: JsonDocument | "config"): Manifest {
  const isConfig = origin === "config";
  const document = isConfig ? undefined : origin;
  const caseCount = itemsOf(fieldsOf(value).cases).length;
  if (caseCount > MOST_CASES) {
    throw new Refusal(`${name} has ${caseCount} cases, and the limit is 100,000. Split it into several campaigns.`);
  }
  const { data, error } = manifestSchema.safeParse(value);
  const flaws = [
    ...document?.duplicateKeys.map((key) => ({ ...key, message: "this key is given twice; keep one" })) ?? [],
    ...error?.issues.flatMap((issue) => flawsOf(issue, value, isConfig)) ?? [],
    ...brokenRules(partsOf(data ?? value, data)),
  ];
  if (data && flaws.length === 0) return data;

  const shown: (Flaw & { place?: string })[] = flaws.slice(0, MOST_SHOWN);
  const places = document?.placesOf(shown.map((flaw) => flaw.path));
  const lines = shown.map(({ path, message, place }, index) =>
    `  ${places ? `${name}:${place ?? places[index]}: ` : ""}${
      describePath(isConfig ? inConfig(path) : path, value)
    }: ${message}`
  );
  if (flaws.length > MOST_SHOWN) lines.push(`  and ${flaws.length - MOST_SHOWN} more`);
  throw new Refusal(
    `${name} has ${flaws.length === 1 ? "a problem" : `${flaws.length} problems`}:\n${lines.join("\n")}`,
  );
}

function partsOf(value: unknown, valid?: Manifest): Parts {
  const { commands, resources, cases, defaults } = fieldsOf(value);
  const salvage = <T>(schema: z.ZodType<T>) => (item: unknown) => schema.safeParse(item).data;
  const command = salvage(commandSchema.strip());
  return {
    resourceNames: itemsOf(resources).map((item) => fieldsOf(item).name),
    caseIds: itemsOf(cases).map((item) => fieldsOf(item).id),
    commands: valid?.commands ??
      Object.fromEntries(Object.entries(fieldsOf(commands)).map(([name, item]) => [name, command(item)])),
    resources: valid?.resources ?? itemsOf(resources).map(salvage(resourceSchema.strip())),
    cases: valid?.cases ?? itemsOf(cases).map(salvage(caseSchema.strip())),
    defaults: salvage(manifestSchema.shape.defaults)(defaults),
  };
}

const FIELD_NAMES = [
  ...[manifestSchema, commandSchema, caseSchema, resourceSchema].flatMap((schema) => Object.keys(schema.shape)),
  ...caseSchema.shape.expect.options.flatMap((schema) => Object.keys(schema.shape)),
  ...caseSchema.shape.edits.unwrap().element.options.flatMap((schema) => Object.keys(schema.shape)),
];

/** The fields that a config names otherwise. */
const CONFIG_FIELDS: Record<string, string> = {
  "sourcePolicy.includes": "include",
  "sourcePolicy.excludes": "exclude",
  "sourcePolicy.follow": "follow",
  "execution.workers": "workers",
  "defaults.adapter": "test",
};

function inConfig(path: JsonPath): JsonPath {
  const field = CONFIG_FIELDS[path.slice(0, 2).join(".")];
  return field ? [field, ...path.slice(2)] : path[0] === "commands" ? path.slice(1) : path;
}

function flawsOf(issue: z.core.$ZodIssue, value: unknown, isConfig: boolean): Flaw[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    const names = isConfig && path.length === 0 ? [...Object.values(CONFIG_FIELDS), ...FIELD_NAMES] : FIELD_NAMES;
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `unknown key.${didYouMean(key, names.filter((name) => name !== key))}`,
    }));
  }
  // An adapter with options is meant as that, so its own flaws say more than the list of what it could be.
  const inner = issue.code === "invalid_union" && path.at(-1) === "adapter" ? issue.errors.at(-1) : undefined;
  if (inner?.every((each) => each.path.length > 0)) {
    return inner.flatMap((each) => flawsOf({ ...each, path: [...path, ...each.path] }, value, isConfig));
  }
  const missing = path.length > 0 && path.reduce((parent, key) => fieldsOf(parent)[key], value) === undefined;
  return [{ path, message: missing ? "is missing" : issue.message.replace(/^Invalid (input|option): /, "") }];
}

/** A case is named by its ID, which is how its author knows it. */
function describePath(path: JsonPath, value: unknown): string {
  const id = path[0] === "cases" && path.length > 1 ? fieldsOf(fieldsOf(fieldsOf(value).cases)[path[1]]).id : undefined;
  const steps = path.slice(typeof id === "string" ? 2 : 0)
    .map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("").replace(/^\./, "");
  return typeof id === "string" ? `case "${id}": ${steps}` : steps || "the whole file";
}
