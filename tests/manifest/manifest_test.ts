import assert from "node:assert/strict";
import fc from "npm:fast-check@4.11.0";
import { compile } from "../../mod.ts";
import { parseDocument } from "../../src/manifest/jsonc.ts";
import { aCase, breakState, prints, sh, swap } from "../support/campaigns.ts";
import { scenario } from "../support/project.ts";

const commands = { test: sh("true") };
const named = { kind: "named-tests", failures: ["t"] };

scenario("every flaw of a manifest is refused at once, each with its place", async (project) => {
  project.manifest({
    comands: {},
    commands: { ...commands, slow: sh("true", { timeoutSeconds: 0 }), shy: sh("true", { sensitiveArguments: [2] }) },
    resources: [{ name: "DB", setup: "nowhere", environment: { URL: "" } }],
    execution: { workers: 257 },
    cases: [
      breakState("twin"),
      breakState("twin", { test: "tset" }),
      aCase("escapes", [swap("a/../../b", "x", "y")], prints("x")),
      aCase("empty", [], prints("x")),
      breakState("edited-control", { expect: { kind: "control" } }),
      breakState("unread", { expect: named }),
      breakState("unchecked", { expect: { ...named, throws: "x" }, adapter: "heni-v1", select: "expected" }),
      breakState("untested", { test: null, resources: ["QUEUE"] }),
      breakState("nulls", { tags: null }),
    ],
  });
  const { message } = await compile(project.path("heni.json")).catch((error) => error);
  for (
    const flaw of [
      /heni\.json:3:3: comands: unknown key\. Did you mean "commands"\?/,
      /commands\.slow\.timeoutSeconds/,
      /there is no argument 2/,
      /no command is named "nowhere"/,
      /must start with HENI_RESOURCE_DB_/,
      /execution\.workers/,
      /"twin" is used twice/,
      /no command is named "tset"\. Did you mean "test"\?/,
      /case "escapes": edits\[0\]\.path: "a\/\.\.\/\.\.\/b" leaves the source root/,
      /case "empty": edits/,
      /a control has no edits/,
      /case "unread": adapter/,
      /case "unchecked": select/,
      /case "unchecked": expect\.throws/,
      /only a build rejection may lack a test/,
      /no resource is named "QUEUE"/,
      /case "nulls": tags/,
    ]
  ) assert.match(message, flaw);
});

scenario("a byte-order mark, CRLF, comments and trailing commas change nothing", async (project) => {
  project.manifest({ commands, cases: [breakState("a", { selector: null })] });
  const clean = Deno.readTextFileSync(project.path("heni.json"));
  project.write({
    "saved.jsonc": "\uFEFF// mine\r\n" + clean.replace(/\n}$/, ", /* end */\n}").replaceAll("\n", "\r\n"),
  });
  const manifest = await compile(project.path("heni.json"));
  assert.deepEqual(await compile(project.path("saved.jsonc")), manifest);
  assert.equal(manifest.commands.test.timeoutSeconds, 30);
  assert.ok(!("selector" in manifest.cases[0]));
});

scenario("the order of keys does not change the compiled bytes", async (project) => {
  const bytes = async (environment) =>
    JSON.stringify(await compile(project.manifest({ commands: { test: sh("true", { environment }) } }).root));
  assert.equal(await bytes({ A: "1", B: "2" }), await bytes({ B: "2", A: "1" }));
});

scenario("a duplicate key, broken JSON, another encoding and each limit are named", async (project) => {
  const refuses = (content, cause) =>
    assert.rejects(compile(project.write({ "heni.json": content }).path("heni.json")), cause);
  await refuses('{"schemaVersion":1,\n"cases":[],"cases":[]}', /heni\.json:2:12: cases: this key is given twice/);
  await refuses('{"schemaVersion":1 "cases":[]}', /heni\.json:1:20: not valid JSON: comma expected/);
  await refuses(new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), /Save it as UTF-8/);
  await refuses("[".repeat(100_000), /nested deeper than the limit of 64/);
  await refuses(`{"schemaVersion":1,"cases":[${"0,".repeat(100_001)}]}`, /limit is 100,000/);
  Deno.truncateSync(project.path("heni.json"), 2 ** 26 + 1);
  await assert.rejects(compile(project.path("heni.json")), /limit of 64 MiB/);
});

Deno.test("property: JSON reads as JSON.parse reads it", () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 6 }), (text) => assert.deepEqual(parseDocument(text, "x").value, JSON.parse(text))),
    {
      seed: 14,
      numRuns: 500,
      examples: [['{"__proto__":{"a":1}}']],
    },
  );
});
