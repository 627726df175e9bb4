// Installs the npm frameworks that the tests drive, outside the checkout. Without npm their tests are skipped.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isPresent, PACKAGE_SETS, PATH, TOOLS } from "./toolchains.ts";

for (const [set, packages] of isPresent("npm") ? Object.entries(PACKAGE_SETS) : []) {
  const cwd = join(TOOLS, set);
  const stamp = join(cwd, ".ready");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === packages.join()) continue;
  console.log(`Installing ${packages.join(", ")} in ${cwd}`);
  mkdirSync(cwd, { recursive: true });
  if (!existsSync(join(cwd, "package.json"))) writeFileSync(join(cwd, "package.json"), "{}");
  const options = { cwd, env: { ...Deno.env.toObject(), PATH }, stdio: "inherit" } as const;
  execFileSync("npm", ["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", ...packages], options);
  // Bun's package puts its binary in place with a script.
  const bun = join(cwd, "node_modules", "bun");
  if (existsSync(bun)) execFileSync("node", ["install.js"], { ...options, cwd: bun });
  writeFileSync(stamp, packages.join());
}
