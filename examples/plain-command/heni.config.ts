import { command, control, defineConfig, diagnostic, fault, rejectsBuild, replace } from "@heni/cli/config";

export default defineConfig({
  build: command("sh", ["lint.sh"]),
  test: command("sh", ["check.sh"]),
  cases: [
    fault("one-too-many", {
      description: "The limit is exact",
      edits: [replace("limit.sh", "-le 3", "-le 4")],
      expect: diagnostic({ exitCode: 1, outputContains: "a fourth job got in" }),
    }),
    fault("eval-creeps-in", {
      description: "The build keeps eval out",
      edits: [replace("limit.sh", '[ "$1"', 'eval [ "$1"')],
      expect: rejectsBuild({ exitCode: 3, outputContains: "eval is not allowed" }),
    }),
    control("unchanged", { description: "The checks pass as they are" }),
  ],
});
