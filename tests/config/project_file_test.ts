import assert from "node:assert/strict";
import { projectJson, projectText } from "../../src/project_file.ts";
import { scenario } from "../support/project.ts";

scenario("a project's settings read the same with a byte-order mark, CRLF, comments and trailing commas", (project) => {
  project.write({
    "saved.json": '\uFEFF// mine\r\n{ "a": ["é", /* b */ 1,], }\r\n',
    ".npmrc": "\uFEFFnode-options=a\r\n",
    "empty.json": "",
    "list.json": "[1]",
    "null.json": "null",
    "folder.json/a": "",
  });
  assert.deepEqual(projectJson(project.path("saved.json")), { a: ["é", 1] });
  assert.equal(projectText(project.path(".npmrc")), "node-options=a\n");
  for (const name of ["empty", "list", "null", "folder", "absent"]) {
    assert.deepEqual(projectJson(project.path(`${name}.json`)), {}, name);
  }
});
