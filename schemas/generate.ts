// Derives the JSON Schemas and the public TypeScript types from the zod schemas. The types are written out, not
// inferred, because JSR accepts no inferred type in a public API and a config should not have to load zod.
import { compile } from "npm:json-schema-to-typescript@15.0.4";
import { spawnSync } from "node:child_process";
import { z } from "../src/deps/zod.ts";
import { evidenceRecordSchema } from "../src/evidence/protocol_schema.ts";
import { manifestSchema } from "../src/manifest/schema.ts";
import { reportSchema } from "../src/report/schema.ts";

const BANNER = "// Generated from `schema.ts` by `deno task schemas`.\n";

const jsonSchema = (schema: z.ZodType) => JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2) + "\n";

async function types(schema: z.ZodType, imported = ""): Promise<string> {
  const named = z.toJSONSchema(schema).$defs!;
  // A reference with a description of its own would be printed as a second type.
  const definitions = JSON.parse(JSON.stringify(named), (_key, value) => {
    if (!value?.$ref) return value;
    const name = value.$ref.split("/").at(-1);
    return { tsType: name, description: value.description ?? named[name].description };
  });
  const printed = await Promise.all(
    Object.keys(definitions).filter((each) => each !== imported).sort().map((each) =>
      compile(definitions[each], each, { bannerComment: "", ignoreMinAndMaxItems: true })
    ),
  );
  const header = imported && `import type { ${imported} } from "../manifest/types.ts";\n`;
  const input = [BANNER + header, ...printed].join("\n").replace(/\/\*\*\n\s*\* (.*)\n\s*\*\//g, "/** $1 */");
  const format = ["fmt", "--no-config", "--line-width=120", "-"];
  return spawnSync(Deno.execPath(), format, { input, encoding: "utf8" }).stdout;
}

/** The text of each generated file, by its path from the repository's root. */
export async function generatedFiles(): Promise<Record<string, string>> {
  return {
    "schemas/manifest.schema.json": jsonSchema(manifestSchema),
    "schemas/report.schema.json": jsonSchema(reportSchema),
    "schemas/test-evidence-v1.schema.json": jsonSchema(evidenceRecordSchema),
    "src/manifest/types.ts": await types(manifestSchema),
    "src/report/types.ts": await types(reportSchema, "Expectation"),
  };
}

if (import.meta.main) {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    Deno.writeTextFileSync(new URL(`../${path}`, import.meta.url), text);
  }
}
