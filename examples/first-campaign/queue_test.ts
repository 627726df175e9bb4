import assert from "node:assert/strict";
import { Queue } from "./queue.ts";

Deno.test("refuses a job when full", () => {
  const queue = new Queue<string>(1);
  assert.equal(queue.add("first"), true);
  assert.equal(queue.add("second"), false);
});

Deno.test("hands out the oldest job first", () => {
  const queue = new Queue<string>(5);
  queue.add("first");
  queue.add("second");
  assert.equal(queue.take(), "first");
});
