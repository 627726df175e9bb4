import { outermostFirst, type Rules } from "./rules.ts";

/** The arguments with which macOS's `sandbox-exec` applies rules. Paths are parameters, so that they stay text. */
export function seatbeltArguments({ write, read }: Rules): string[] {
  const paths: string[] = [];
  const subtree = (path: string) => `(subpath (param "P${paths.push(path) - 1}"))`;
  const action = (allowed: boolean) => allowed ? "allow" : "deny";
  // The last rule that matches decides.
  const profile = [
    "(version 1)",
    "(allow default)",
    ...outermostFirst(write).map(([path, allowed]) => `(${action(allowed)} file-write* ${subtree(path)})`),
    '(allow file-write* (regex #"^/dev/ttys[0-9]+$") (subpath "/dev/fd") (literal "/dev/dtracehelper"))',
    ...outermostFirst(read).map(([path, allowed]) =>
      `(${action(allowed)} file-read-data (require-all ${subtree(path)} (vnode-type REGULAR-FILE)))`
    ),
  ];
  return [...paths.flatMap((path, index) => ["-D", `P${index}=${path}`]), "-p", profile.join("\n")];
}
