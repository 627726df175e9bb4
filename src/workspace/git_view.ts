// A repository of the workspace's own that shows the checkout's version and file list. It borrows
// objects through an alternate, and has copies of all that git would write.
import { basename, dirname, join, relative } from "node:path";
import { exists } from "../file_info.ts";
import { runTool } from "../process/tool.ts";
import { messageOf } from "../refusal.ts";
import { childPath, directoryAt, type DirectoryEntry, type FileEntry } from "./entry.ts";
import type { FileStore } from "./file_store.ts";
import { type Lending, lendObjects } from "./git_objects.ts";
import type { Repository } from "./surroundings.ts";

/** Settings that would lead git back to the checkout, or run its programs. */
const CHECKOUT_SETTINGS = /^\s*(worktree|bare|hooksPath|fsmonitor|worktreeConfig)\s*=.*$/gim;

/** Fills `view`, a `.git` directory. `top` is the part of the repository that is copied. May give a notice. */
export async function addGitView(
  view: DirectoryEntry,
  { repository, top, ...lending }: { repository: Repository; top: string } & Lending,
  store: FileStore,
): Promise<string | undefined> {
  const { gitDirectory, commonDirectory } = repository;
  const put = (path: string, make: (at: string) => FileEntry | undefined) => {
    const entry = make(childPath(view.path, path));
    if (entry) directoryAt(view, dirname(path).replace(/^\.$/, "")).children.set(basename(path), entry);
  };
  const copy = (from: string, path: string) => {
    const source = join(from, path);
    if (!exists(source)) return;
    if (!Deno.statSync(source).isDirectory) return put(path, (at) => store.addFile(source, at));
    for (const { name } of Deno.readDirSync(source)) if (!name.endsWith(".lock")) copy(from, join(path, name));
  };

  directoryAt(view, "refs");
  for (const path of ["refs", "packed-refs", "reftable", "shallow", "info/exclude", "info/sparse-checkout"]) {
    copy(commonDirectory, path);
  }
  for (const { name } of Deno.readDirSync(gitDirectory)) {
    if (/^(HEAD|index|sharedindex\..*)$/.test(name)) copy(gitDirectory, name);
  }
  const configFile = join(commonDirectory, "config");
  const config = exists(configFile) ? Deno.readTextFileSync(configFile).replace(CHECKOUT_SETTINGS, "") : "";
  put("config", (at) => store.addText(`${config}\n[gc]\n\tauto = 0\n`, at));
  const objects = await lendObjects(join(commonDirectory, "objects"), lending);
  put("objects/info/alternates", (at) => store.addText(objects.join("\n") + "\n", at));

  if (top === repository.top || !exists(join(gitDirectory, "index"))) return;
  try {
    const index = await indexOfPart(repository, top, lending);
    put("index", (at) => store.addFile(index, at));
  } catch (error) {
    lending.signal?.throwIfAborted();
    return `In a workspace, git will take the files outside the project for deleted: ${messageOf(error)}`;
  }
}

/** An index in which the files outside `top`, which a workspace lacks, do not count as deleted. */
async function indexOfPart(repository: Repository, top: string, { scratch, signal }: Lending): Promise<string> {
  const copy = join(scratch, "index");
  const git = async (args: string[], input?: string) => {
    const settings = ["core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null"];
    const options = { cwd: repository.top, environment: { GIT_INDEX_FILE: copy }, input, signal };
    const { code, stdout, stderr } = await runTool(
      "git",
      [...settings.flatMap((each) => ["-c", each]), ...args],
      options,
    );
    if (code !== 0) throw new Error(stderr.trim().split("\n")[0]);
    return stdout;
  };
  Deno.copyFileSync(join(repository.gitDirectory, "index"), copy);
  const outside = await git(["ls-files", "-z", "--", `:(exclude,literal)${relative(repository.top, top)}`]);
  await git(["update-index", "-z", "--skip-worktree", "--stdin"], outside);
  return copy;
}
