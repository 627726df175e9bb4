import { describe, expect, it } from "vitest";
import { Queue } from "../src/queue.ts";

describe("queue", () => {
  it("refuses when full", () => {
    const queue = new Queue<string>(1);
    expect(queue.offer("a")).toBe(true);
    expect(queue.offer("b")).toBe(false);
  });

  it("hands out the oldest job", () => {
    const queue = new Queue<string>(2);
    queue.offer("a");
    queue.offer("b");
    expect(queue.take()).toBe("a");
  });

  it.each([0, -1])("rejects a limit of %i", (limit) => {
    expect(() => new Queue(limit)).toThrow(RangeError);
  });
});
