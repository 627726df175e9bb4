import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Attempt } from "../adapter.ts";
import type { CommandLine } from "./command_line.ts";

/** A library, a binary, an integration test, an example or a benchmark, as Cargo describes it. */
export interface CargoTarget {
  kind: string[];
  name: string;
  src_path: string;
  test: boolean;
  doctest: boolean;
}

export interface CargoPackage {
  id: string;
  name: string;
  version: string;
  manifest_path: string;
  targets: CargoTarget[];
}

export interface Metadata {
  packages: CargoPackage[];
  workspace_root: string;
}

/** The workspace's own packages; or Cargo's complaint. It is asked again only after an edit that could change them. */
export async function readMetadata(attempt: Attempt, { cargo }: CommandLine): Promise<Metadata | string> {
  const flags = cargo.filter(([flag]) => /^(-Z|--manifest-path|--config)/.test(flag)).flat();
  const key = JSON.stringify([attempt.cwd, flags]);
  const cache = join(attempt.scratch, "cargo-metadata.json");
  const cached: { key: string; metadata: Metadata } | undefined = existsSync(cache)
    ? JSON.parse(Deno.readTextFileSync(cache))
    : undefined;
  const targets = cached?.metadata.packages.flatMap((each) => each.targets) ?? [];
  const onlyCode = attempt.edited.every((path) => path.endsWith(".rs"));
  const isKnown = (path: string) =>
    !MAY_BE_TARGET.test(path) || targets.some((target) => target.src_path === join(attempt.root, path));
  const holds = onlyCode && attempt.edited.every(isKnown) && targets.every((target) => existsSync(target.src_path));
  if (cached?.key === key && holds) return cached.metadata;

  const lines: string[] = [];
  const { code, stderr } = await attempt.exec({
    program: attempt.program,
    arguments: ["metadata", "--no-deps", "--format-version=1", ...flags],
    query: true,
    onLine: (line, stream) => stream === "stdout" && lines.push(line),
  });
  if (code !== 0) return stderr;
  const metadata: Metadata = JSON.parse(lines.join(""));
  if (attempt.edited.length === 0) Deno.writeTextFileSync(cache, JSON.stringify({ key, metadata }));
  return metadata;
}

/** Cargo finds targets in these places by itself. */
const MAY_BE_TARGET = /(^|\/)(src\/(lib|main)\.rs$|(src\/bin|tests|examples|benches)\/)/;
