// The one definition of the manifest. `deno task schemas` derives `types.ts` and the JSON Schema from it.
import { z } from "../deps/zod.ts";
import { SIGNAL_NAMES } from "../process/signals.ts";

export const MOST_CASES = 100_000;

const BUILT_IN_ADAPTERS = [
  "vitest",
  "jest",
  "mocha",
  "node-test",
  "deno-test",
  "bun-test",
  "pytest",
  "go-test",
  "cargo-test",
  "junit",
] as const;

const text = z.string().min(1, "must not be empty");
const argument = z.string().refine((value) => !value.includes("\0"), "must not hold a NUL character");
const variableName = z.string().regex(/^[^=\0]+$/, "is not a variable's name");

function staysInside(path: string): boolean {
  let depth = 0;
  for (const part of path.split("/")) {
    if ((depth += part === ".." ? -1 : part === "." || !part ? 0 : 1) < 0) return false;
  }
  return !path.startsWith("/") && !path.includes("\0");
}
const path = text.refine(staysInside, {
  error: (issue) => `${JSON.stringify(issue.input)} leaves the source root; give a relative path inside it`,
});

const writablePath = argument.min(1, "must not be empty")
  .refine((value) => !/^\$|\*/.test(value), "takes no glob and no variable; name the folder, with ~ for the home");

const exitCode = z.int().min(1, "must not be 0, which is a pass").max(255).describe("The exit code, not 0.");
const outputContains = text.describe("Literal text on stdout or stderr that the baseline does not print.");
const tag = <T extends string>(kind: T) => z.literal(kind).describe("Tells the variants apart.");

export const commandSchema = z.strictObject({
  executable: argument.min(1).describe("A program on PATH, or `./...` in the workspace. No shell is involved."),
  arguments: z.array(argument).default([]).describe("Its arguments."),
  sensitiveArguments: z.array(z.int().min(0)).default([]).describe("Indexes, from 0, of arguments never to record."),
  workingDirectory: path.nullish().describe("From the source root."),
  environment: z.record(variableName, argument).default({}).describe("Added to the inherited environment."),
  timeoutSeconds: z.union([z.number().positive().max(86_400), z.literal("auto")], {
    error: 'must be "auto" or a number above 0 and at most 86400',
  }).default(30).describe('The wall-clock budget; `"auto"` derives a candidate\'s from its baseline.'),
  outputLimitBytes: z.int().min(0).default(1_048_576).describe("How much of each stream its log keeps."),
  retain: z.array(path).optional().describe("Paths from the source root that last from one case to the next."),
  observe: path.optional().describe("A file that must hold HENI_BUILD_INPUT_ID after this build."),
  memoryLimitMb: z.number().positive().optional().describe("The most resident memory of the process group."),
}).meta({ id: "Command", description: "A program to run." });

const editSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: tag("replace"),
    path: path.describe("The file, from the source root."),
    old: text.describe("The literal text to find."),
    new: z.string().describe("What takes its place."),
    occurrences: z.int().min(1).default(1).describe("How often `old` must occur."),
  }),
  z.strictObject({
    kind: tag("create"),
    path: path.describe("The new file, from the source root."),
    content: z.string().describe("Its text."),
  }),
  z.strictObject({
    kind: tag("delete"),
    path: path.describe("The file, from the source root."),
    expected: z.string().describe("The text that it must have."),
  }),
  z.strictObject({ kind: tag("patch"), content: text.describe("A unified or git diff of text files.") }),
]).meta({ id: "Edit", description: "One change to the source." });

export const expectationSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: tag("named-tests"),
    failures: z.array(text).min(1, "must name at least one test").describe("Exactly the tests that must fail."),
    replayRequired: z.boolean().default(false).describe("Whether the failed property must fail again when replayed."),
    throws: text.optional().describe("Text in the type or message of an error that may stand for an assertion."),
    message: text.optional().describe("Text that the assertion's message must hold."),
  }),
  z.strictObject({
    kind: tag("diagnostic"),
    stage: z.enum(["test", "build"]).default("test").describe("`build` makes it a build rejection."),
    exitCode,
    outputContains,
  }),
  z.strictObject({ kind: tag("build-rejection"), exitCode, outputContains }),
  z.strictObject({
    kind: tag("crash"),
    signal: z.union([z.int().min(1).max(64), z.enum(SIGNAL_NAMES)], {
      error: 'must be a signal\'s number, or a name such as "SIGABRT"',
    }).describe("The signal that must end the process."),
    probe: text.describe("The probe that it must record first."),
  }),
  z.strictObject({ kind: tag("control") }),
]).meta({ id: "Expectation", description: "How a case must fail." });

const adapterNames = ["heni-v1", ...BUILT_IN_ADAPTERS] as const;
const adapterName = z.enum(adapterNames).meta({ id: "AdapterName", description: "A source of named evidence." });
const adapterSchema = z.union([
  adapterName,
  z.strictObject({
    name: adapterName,
    files: z.array(text).optional().describe("Test files or globs; absent, the framework chooses."),
    reports: z.array(path).optional().describe("For `junit`: the XML files or globs that the command writes."),
  }),
], { error: `must be one of ${adapterNames.join(", ")}, or an object with such a "name", "files" and "reports"` })
  .meta({ id: "AdapterSetting", description: "An adapter, by name or with options." });

const suiteFields = {
  build: text.optional().describe("The name of the build command."),
  test: text.nullish().describe("The name of the test command."),
  adapter: adapterSchema.nullish().describe("How named evidence is read from the test command."),
  resources: z.array(text).default([]).describe("The names of the resources claimed."),
};

export const caseSchema = z.strictObject({
  id: z.string().regex(/^[A-Za-z0-9_.-]+$/, "may hold only letters, digits, _ . and -").describe("Unique."),
  description: z.string().describe("What the case shows."),
  tags: z.array(text).default([]).describe("Labels for `--tag`."),
  edits: z.array(editSchema).default([]).describe("The fault; a control has none."),
  ...suiteFields,
  selector: argument.nullish().describe("HENI_SELECTOR; for a built-in adapter, text that selected test IDs hold."),
  select: z.enum(["all", "expected"]).default("all").describe("`expected` runs and judges only the declared tests."),
  confined: z.boolean().optional().describe("Whether it runs behind the write barrier, as a generated fault does."),
  expect: expectationSchema,
}).meta({ id: "Case", description: "A fault and how it must be caught, or a control." });

export const resourceSchema = z.strictObject({
  name: z.string().regex(/^[A-Z][A-Z0-9_]*$/, "must be capitals, digits and _, starting with a capital")
    .describe("What cases claim it by."),
  scope: z.enum(["case", "worker", "campaign"]).default("case").describe("How long an instance lives."),
  capacity: z.int().min(1).default(1).describe("How many cases may use it at once."),
  identity: z.string().optional().describe("A label that joins the baseline key."),
  version: z.string().optional().describe("A label that joins the baseline key."),
  epoch: z.string().nullish().describe("Says that every reset gives the same state, so baselines may be shared."),
  environment: z.record(variableName, argument).default({}).describe("Variables named HENI_RESOURCE_<NAME>_*."),
  bind: z.record(variableName, variableName).default({}).describe("The tests' own names for those variables."),
  setup: text.optional().describe("The name of the command that makes an instance."),
  reset: text.optional().describe("The name of the command that runs before each role."),
  teardown: text.optional().describe("The name of the command that ends an instance."),
}).meta({ id: "Resource", description: "Something outside the workspace that tests need." });

export const manifestSchema = z.strictObject({
  $schema: z.string().optional().describe("For editors."),
  schemaVersion: z.literal(1, "must be 1; a later version needs a later Heni").describe("The format's version."),
  sourceRoot: text.default(".").describe("The project's directory, from the manifest's."),
  sourcePolicy: z.strictObject({
    includes: z.array(path).default([]).describe("If any, only these subtrees or globs are copied."),
    excludes: z.array(path).default([]).describe("Subtrees or globs that are not copied."),
    follow: z.array(path).default([]).describe("Links whose targets are copied in their place."),
  }).prefault({}).describe("What the snapshot holds."),
  writable: z.array(writablePath).optional()
    .describe("Paths outside the project that generated faults may write: absolute, or from `~` or the source root."),
  commands: z.record(text, commandSchema).default({}).describe("Commands by name."),
  resources: z.array(resourceSchema).default([]).describe("In the order of acquisition."),
  execution: z.strictObject({
    workers: z.int().min(1).max(256).optional().describe("Default: the number of cores."),
    baselineReuse: z.strictObject({
      toolchain: z.string().optional().describe("A label that joins the baseline key."),
      adapter: z.string().nullish().describe("The version that the evidence's producer must have."),
    }).nullish().describe("Labels that join the baseline key."),
  }).prefault({}).describe("How the campaign runs."),
  defaults: z.strictObject(suiteFields).optional().describe("The suite of `sweep`, `try` and `tests`."),
  cases: z.array(caseSchema).max(MOST_CASES).default([]).describe("In author order."),
}).meta({ id: "Manifest", description: "The canonical form of a campaign." });
