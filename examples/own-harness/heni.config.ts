import { command, defineConfig, failsTests, fault, heniV1, replace } from "@heni/cli/config";

const account = "examples/own-harness/account.ts";

export default defineConfig({
  // The writer lives in this repository. Your project would depend on jsr:@heni/cli, and need neither line.
  sourceRoot: "../..",
  include: ["deno.json", "adapters/harness", "examples/own-harness"],
  test: heniV1(command("deno", ["run", "--allow-env", "--allow-write", "examples/own-harness/harness.ts"])),
  cases: [
    fault("last-coin-kept", {
      description: "The whole balance can be withdrawn",
      edits: [replace(account, "amount <= balance", "amount < balance")],
      selector: "withdrawal/",
      expect: failsTests("withdrawal/may empty the account"),
    }),
    fault("fifth-digit-shown", {
      description: "A masked card shows four digits and no more",
      edits: [replace(account, "slice(-4)", "slice(-5)")],
      expect: failsTests("card/shows four digits", { replay: true }),
    }),
  ],
});
