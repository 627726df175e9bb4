// The file of a saved fault.
import { dirname, join, relative } from "node:path";
import { testId, unescapeName } from "../evidence/test_id.ts";
import { inspect } from "../file_info.ts";
import type { Campaign } from "../manifest/load.ts";
import { isManifestPath } from "../manifest/locate.ts";
import { adapterOptions } from "../manifest/rules.ts";
import type { Edit, Expectation } from "../manifest/types.ts";
import { Refusal } from "../refusal.ts";
import type { Source } from "../workspace/draft.ts";
import { Call, moduleText } from "./code.ts";
import type { SavedFault } from "./types.ts";

/** Where a fault with this ID would go. Refuses if it cannot. */
export function savedFaultPath({ path: config, manifest }: Campaign, id: string): string {
  if (!config || isManifestPath(config)) {
    throw new Refusal(
      "Only a config file such as heni.config.ts takes saved faults; a JSON manifest cannot. " +
        "Try the fault without --save, and add it to the cases yourself.",
    );
  }
  if (!/^(?!\._)[A-Za-z0-9_.-]{1,200}$/.test(id)) {
    throw new Refusal(
      `"${id}" cannot be a case's ID, which is 1 to 200 letters, digits, _ . and -, with no "._" first. Choose another.`,
    );
  }
  const { defaults, cases } = manifest;
  if (!defaults?.test) throw new Refusal('A saved fault runs the suite of the config. Give defineConfig a "test".');
  const adapter = defaults.adapter && adapterOptions(defaults.adapter);
  if (id.startsWith("test-") && adapter && adapter.name === "node-test" && !adapter.files) {
    throw new Refusal(`Node would take ${id}.heni.ts for a test. Choose an ID that does not start with "test-".`);
  }
  const path = join(dirname(config), "faults", `${id}.heni.ts`);
  const name = relative(Deno.cwd(), path);
  if (cases.some((each) => each.id === id)) throw new Refusal(`The ID "${id}" is in use. Choose another.`);
  if (inspect(path)) throw new Refusal(`The ID "${id}" is in use: ${name} exists. Choose another.`);
  if (inspect(dirname(path))?.isFile) {
    throw new Refusal(`${dirname(name)} is a file, where a folder must go. Rename it.`);
  }
  return path;
}

export function savedFaultText(saved: SavedFault, description: string, source: Source): string {
  const { id, edits, expect, select, confined } = saved;
  const options = {
    description,
    edits: edits.map(editCall),
    expect: expectationCall(expect, source),
    select,
    confined,
  };
  return moduleText(new Call("fault", id, options));
}

function editCall(edit: Edit): Call {
  switch (edit.kind) {
    case "replace":
      return new Call("replace", edit.path, edit.old, edit.new);
    case "create":
      return new Call("create", edit.path, edit.content);
    case "delete":
      return new Call("remove", edit.path);
    case "patch":
      return new Call("patch", edit.content);
  }
}

function expectationCall(expect: Expectation, source: Source): Call {
  if (expect.kind === "named-tests") {
    const ids = expect.failures.map((id) => testIdCall(id, source));
    return new Call("failsTests", ids.length === 1 ? ids[0] : ids, { throws: expect.throws });
  }
  const { kind, exitCode, outputContains } = expect as Extract<Expectation, { outputContains: string }>;
  return new Call(kind === "diagnostic" ? "diagnostic" : "rejectsBuild", { exitCode, outputContains });
}

/** The ID as `testId(file, ...names)`, where that spells it exactly. */
function testIdCall(id: string, source: Source): Call | string {
  const parts = id.split("/");
  const length = 1 + parts.findIndex((_, index) => source.find(parts.slice(0, index + 1).join("/")).kind === "file");
  const [file, names] = [parts.slice(0, length).join("/"), parts.slice(length).map(unescapeName)];
  return length > 0 && testId(file, ...names) === id ? new Call("testId", file, ...names) : id;
}
