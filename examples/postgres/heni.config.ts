import { command, defineConfig, denoTest, failsTests, fault, replace, resource, testId } from "@heni/cli/config";

const server = (step: string) => command("sh", ["db/server.sh", step], { timeoutSeconds: 120 });

const database = resource("DB", {
  scope: "worker",
  capacity: 4,
  epoch: "empty",
  setup: server("start"),
  reset: server("reset"),
  teardown: server("stop"),
  bind: { DATABASE_URL: "HENI_RESOURCE_DB_URL" },
});

export default defineConfig({
  test: denoTest({ arguments: ["-A", "--no-check"] }),
  resources: [database],
  cases: [
    fault("unique-dropped", {
      description: "The database must refuse a second account for one address",
      edits: [replace("migrations/001_accounts.sql", " UNIQUE", "")],
      expect: failsTests(testId("accounts_test.ts", "an address has one account")),
    }),
    fault("check-dropped", {
      description: "The database must refuse a negative balance",
      edits: [replace("migrations/001_accounts.sql", " CHECK (balance >= 0)", "")],
      expect: failsTests(testId("accounts_test.ts", "a balance is never negative")),
    }),
  ],
});
