import { command, defineConfig, diagnostic, fault, replace } from "@heni/cli/config";

const expect = diagnostic({ exitCode: 1, outputContains: "small must cost less" });

// This campaign fails on purpose: the second fault survives, and its reason says why.
export default defineConfig({
  build: command("sh", ["generate.sh"]),
  test: command("sh", ["check.sh"]),
  cases: [
    fault("in-the-input", {
      description: "A wrong price reaches the tests through the generator",
      edits: [replace("prices.txt", "small 5", "small 50")],
      expect,
    }),
    fault("in-the-output", {
      description: "The build erases an edit to the file that it generates",
      edits: [replace("prices.sh", "small=5", "small=50")],
      expect,
    }),
  ],
});
