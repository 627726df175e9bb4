import { relative } from "node:path";
import { runTool } from "../process/tool.ts";
import { messageOf } from "../refusal.ts";
import type { Surroundings } from "./surroundings.ts";

export interface Ignored {
  /** The absolute paths of the highest files and directories that git ignores. */
  paths: Set<string>;
  notice?: string;
}

export async function ignoredIn({ repository, top }: Surroundings, signal?: AbortSignal): Promise<Ignored> {
  const paths = new Set<string>();
  if (!repository) return { paths };
  const part = relative(repository.top, top) || ".";
  const git = (...args: string[]) =>
    runTool("git", ["-c", "core.fsmonitor=false", ...args], { cwd: repository.top, signal });
  try {
    // The whole project may stand in an ignored folder of another repository, whose rules then say nothing of it.
    if (part !== "." && (await git("check-ignore", "-q", "--", `./${part}`)).code === 0) return { paths };
    const { code, stdout, stderr } = await git(
      ...["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", `:(literal)${part}`],
    );
    if (code !== 0) throw new Error(stderr.trim().split("\n")[0]);
    for (const path of stdout.split("\0").slice(0, -1)) paths.add(`${repository.top}/${path.replace(/\/$/, "")}`);
    return { paths };
  } catch (error) {
    signal?.throwIfAborted();
    return { paths, notice: `git could not say what it ignores, so all files count as source: ${messageOf(error)}` };
  }
}
