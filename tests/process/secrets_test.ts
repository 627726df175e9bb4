import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import fc from "npm:fast-check@4.11.0";
import { Secrets } from "../../src/process/secrets.ts";
import { scenario } from "../support/project.ts";

const base64 = (text, encoding = "base64") => Buffer.from(text).toString(encoding);
const KEY = "-----BEGIN DUMMY-----\nMadeUp111MadeUp222MadeUp333MadeUp444\nMadeUp555MadeUp666\n-----END DUMMY-----";

Deno.test("property: a secret is masked in every form that a program prints it in", () => {
  const secret = fc.stringMatching(/^[A-Za-z0-9/+=&é"'\\ ~-]{6,40}$/).map((text) => `Z${text}Z`);
  const forms = [
    (text) => text,
    (text) => JSON.stringify(text).slice(1, -1),
    (text) => inspect(text).slice(1, -1),
    encodeURIComponent,
    (text) => String(new URLSearchParams({ k: text })).slice(2),
    (text) => base64(text, "hex"),
  ];
  fc.assert(
    fc.property(secret, fc.constantFrom("", "a:", "ab:", "abc:"), (text, user) => {
      const secrets = new Secrets();
      secrets.addEnvironment({ API_KEY: text });
      for (const form of forms) assert.equal(secrets.mask(`<${form(text)}>`), "<***>");
      for (const encoding of ["base64", "base64url"]) {
        const left = secrets.mask(base64(`${user}${text}!`, encoding)).replace("***", "");
        assert.ok(left.length <= base64(`${user}!`).length + 4, left);
      }
    }),
    { seed: 12, numRuns: 300 },
  );
});

Deno.test("a part of a long secret is masked, but no part of a path, an address or a phrase", () => {
  const secrets = new Secrets();
  secrets.addEnvironment({
    PRIVATE_KEY: KEY.replaceAll("\n", "\\n"),
    KEY_FILE: "/home/user1/projects/key",
    TOKEN_URL: "http://localhost:8080/token",
    JWT_SECRET: "secret-for-authentication",
    DATABASE_URL: "postgres://me:made%40up-word@db/x",
    OTHER_URL: "postgres://postgres:postgres@db/x",
  });
  assert.equal(secrets.mask("+ 'MadeUp555MadeUp666\\n' 'MadeUp111MadeUp22…' made@up-word"), "+ '***\\n' '***…' ***");
  const plain = "/home/user1/projects/app http://localhost:8080/ for-authentication postgres";
  assert.equal(secrets.mask(plain), plain);
  assert.equal(secrets.mask("a(`made@up-word`)", { keepsPlaces: true }), "a(`************`)");
});

scenario(
  "secrets from .env files, however they are saved, stay out of all that a sweep and a try write",
  async (project) => {
    project.config("{ test: h.nodeTest() }").write({
      ".env": `\uFEFFAPI_TOKEN=madeup-first # why\r\nexport PRIVATE_KEY="${KEY.replaceAll("\n", "\r\n")}"\r\n`,
      "config/.env.test.local": "DB_PASSWORD: 'madeup#second'\n",
      "code.js": "exports.wrap = (text) => ({ text, on: true });",
      "code.test.js": `const { test } = require("node:test"), assert = require("node:assert"), fs = require("node:fs");
      const [main, local] = [".env", "config/.env.test.local"].map((path) => fs.readFileSync(path, "utf8"));
      const values = [main.match(/=(\\S+)/)[1], main.match(/"([^]*)"/)[1], local.match(/'(.*)'/)[1]];
      const text = values.flatMap((value) => [value, btoa("me:" + value), encodeURIComponent(value)]);
      test("wraps " + values[0], () => {
        console.log(text);
        assert.deepEqual(require("./code.js").wrap(text), { text, on: true });
      });`,
    });
    const outcomes = [await project.heni(["tests"])];
    for (const flags of [[], ["--fresh"]]) outcomes.push(await project.heni(["sweep", "--json", ...flags]));
    const [{ caseId, verdict }] = JSON.parse(outcomes[1].stdout).result.results;
    assert.equal(verdict, "caught");
    outcomes.push(await project.heni(["try", "--fault", caseId, "--save", "kept"]));
    assert.match(outcomes.at(-1).stderr, /not saved.*holds a secret/);
    const written = fs.globSync("{mutation-results,faults}/**", { cwd: project.root }).map((path) =>
      join(project.root, path)
    )
      .filter((path) => fs.statSync(path).isFile()).map((path) => fs.readFileSync(path, "utf8"));
    const traces = new RegExp(
      ["madeup", base64("me:madeup"), base64("me:-----BEGIN DUMMY").slice(4, 24)].join("|"),
      "i",
    );
    for (const text of [...outcomes.flatMap(({ stdout, stderr }) => [stdout, stderr]), ...written]) {
      assert.equal(traces.exec(text)?.input.substr(traces.exec(text).index - 40, 80), undefined);
    }
  },
  ["node"],
);

Deno.test("a secret of any length is masked", () => {
  const secrets = new Secrets();
  const long = Array.from({ length: 20_000 }, (_, index) => index).join();
  secrets.addEnvironment({ KEYSTORE: long });
  assert.match(secrets.mask(`<${long}>`), /^<\*+>$/);
});
