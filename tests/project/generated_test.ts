import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../mod.ts";
import { generatedFiles } from "../../schemas/generate.ts";
import { REPOSITORY } from "../support/project.ts";

const textOf = (path) => readFileSync(join(REPOSITORY, path), "utf8");

Deno.test("the JSON Schemas and the public types are those of the zod schemas", async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    assert.equal(textOf(path), text, `${path} is stale: run "deno task schemas"`);
  }
});

Deno.test("the version is that of deno.json", () => assert.equal(VERSION, JSON.parse(textOf("deno.json")).version));
