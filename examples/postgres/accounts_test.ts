import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

/** What the server objects to, or nothing. */
function psql(...args: string[]): string {
  const flags = ["-X", "-q", "-v", "ON_ERROR_STOP=1"];
  return spawnSync("psql", [...flags, Deno.env.get("DATABASE_URL")!, ...args], { encoding: "utf8" }).stderr;
}

const open = (email: string, balance: number) => psql("-c", `INSERT INTO accounts VALUES ('${email}', ${balance})`);

Deno.test("the migration applies to an empty database", () => {
  assert.equal(psql("-f", "migrations/001_accounts.sql"), "");
});

Deno.test("an address has one account", () => {
  assert.equal(open("twice@example.com", 1), "");
  assert.match(open("twice@example.com", 1), /unique constraint/);
});

Deno.test("a balance is never negative", () => {
  assert.match(open("debt@example.com", -1), /check constraint/);
});
