// The tests keep exactly their own permissions, but for writing a few paths of Heni's.
import { relative, resolve } from "node:path";
import type { Flag } from "./flags.ts";
import type { Invocation } from "./invocation.ts";
import type { PermissionSet } from "./project_config.ts";

const KINDS = ["read", "write", "ffi", "run", "env", "net", "sys", "import"] as const;
type Kind = (typeof KINDS)[number];

/** A scoped `--allow-write` would replace an unscoped one, and that of a permission set. */
export function permissionFlags(line: Invocation, cwd: string, writable: string[]): Flag[] {
  const allowed = grantOf("write", line, cwd);
  if (allowed === true) return line.permissions;
  // Deno splits the value at commas, which a path from `cwd` is less likely to hold.
  const grants = [...allowed, ...writable].map((path) => ({ name: "allow-write", value: relative(cwd, path) || "." }));
  return [...line.permissions.filter(({ name }) => name !== "allow-write"), ...grants];
}

/** The same for a worker, or `undefined` where something is denied or ignored, which a worker cannot be told. */
export function workerPermissions(
  line: Invocation,
  cwd: string,
  writable: string[],
): Deno.PermissionOptions | undefined {
  const rules = Object.values(chosenSet(line)?.set ?? {});
  const restricts = rules.some((rule) => typeof rule === "object" && ("deny" in rule || "ignore" in rule));
  if (restricts || line.permissions.some(({ name }) => /^(deny|ignore)-/.test(name))) return undefined;
  if (line.permissions.some(({ name }) => name === "allow-all")) return "inherit";
  return Object.fromEntries(KINDS.map((kind) => {
    const own = grantOf(kind, line, cwd);
    const all = own === true || [...own, ...kind === "write" ? writable : []];
    // Without a flag, Deno allows imports from its usual hosts.
    return [kind, all === true || all.length > 0 ? all : kind === "import" && "inherit"];
  }));
}

/** Everything, or a list in which paths are absolute. */
function grantOf(kind: Kind, line: Invocation, cwd: string): true | string[] {
  const isPath = (entry: string) => /^(read|write|ffi)$/.test(kind) || (kind === "run" && entry.includes("/"));
  const from = (directory: string) => (entry: string) => isPath(entry) ? resolve(directory, entry) : entry;
  const flags = line.permissions.filter(({ name }) => name === `allow-${kind}` || name === "allow-all");
  const listed = flags.flatMap(({ value }) => value?.split(",") ?? []);
  if (flags.length > 0) return listed.length === 0 || listed.map(from(cwd));

  const { set = {}, directory = cwd } = chosenSet(line) ?? {};
  const rule = set[kind];
  const allowed = (typeof rule === "object" && !Array.isArray(rule) ? rule.allow : rule) ?? set.all;
  return allowed === true || (Array.isArray(allowed) ? allowed.map(from(directory)) : []);
}

function chosenSet({ permissions, configs }: Invocation): { set?: PermissionSet; directory: string } | undefined {
  const flag = permissions.find(({ name }) => name === "permission-set");
  if (!flag) return undefined;
  const forTests = flag.value ? undefined : configs.find((config) => config.test?.permissions);
  const wanted = forTests?.test?.permissions ?? (flag.value || "default");
  if (typeof wanted !== "string") return { set: wanted, directory: forTests!.directory };
  const owner = configs.find((config) => config.permissions?.[wanted]);
  return owner && { set: owner.permissions?.[wanted], directory: owner.directory };
}
