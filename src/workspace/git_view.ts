// A repository of the workspace's own that shows the checkout's version and file list. It borrows the checkout's
// objects through an alternate, and has copies of all that git would write.
import { basename, dirname, join, relative } from "node:path";
import { exists, inspectTarget } from "../file_info.ts";
import { runScript, shellWord } from "../process/tool.ts";
import { childPath, directoryAt, type DirectoryEntry, type FileEntry } from "./entry.ts";
import type { Repository } from "./surroundings.ts";

/** Settings that would lead git back to the checkout, or run its programs. */
const CHECKOUT_SETTINGS = /^\s*(worktree|bare|hooksPath|fsmonitor|worktreeConfig)\s*=.*$/gim;

const MOST_COPIED = { files: 1000, bytes: 32 * 2 ** 20 };

export interface GitStore {
  storeFile(source: string, path: string): FileEntry | undefined;
  storeText(text: string, path: string): FileEntry;
}

/** Fills `view`, a `.git` directory. `top` is the part of the repository that is copied. */
export async function addGitView(
  view: DirectoryEntry,
  { repository, top, scratch }: { repository: Repository; top: string; scratch: string },
  store: GitStore,
): Promise<void> {
  const { gitDirectory, commonDirectory } = repository;
  const put = (path: string, make: (at: string) => FileEntry | undefined) => {
    const entry = make(childPath(view.path, path));
    if (entry) directoryAt(view, dirname(path).replace(/^\.$/, "")).children.set(basename(path), entry);
  };
  const copy = (from: string, path: string) => {
    const source = join(from, path);
    if (!exists(source)) return;
    if (!Deno.statSync(source).isDirectory) return put(path, (at) => store.storeFile(source, at));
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
  put("config", (at) => store.storeText(`${config}\n[gc]\n\tauto = 0\n`, at));
  const objects = await objectsToBorrow(join(commonDirectory, "objects"), join(scratch, "objects"));
  put("objects/info/alternates", (at) => store.storeText(objects + "\n", at));

  const index = top !== repository.top && await indexOfPart(repository, top, join(scratch, "index"));
  if (index) put("index", (at) => store.storeFile(index, at));
}

/** Git never changes a borrowed object, but it may refresh one's date; so a store that is cheap to copy is copied. */
async function objectsToBorrow(store: string, copy: string): Promise<string> {
  if (!exists(store) || exists(join(store, "info", "alternates"))) return store;
  let [files, bytes] = [0, 0];
  for (const folder of Deno.readDirSync(store)) {
    for (const { name } of folder.isDirectory ? Deno.readDirSync(join(store, folder.name)) : []) {
      bytes += inspectTarget(join(store, folder.name, name))?.size ?? 0;
      if (++files > MOST_COPIED.files || bytes > MOST_COPIED.bytes) return store;
    }
  }
  // A `git gc` at this moment fails the copy.
  return await runScript([`cp -R ${shellWord(store + "/.")} ${shellWord(copy)}`]).then(() => copy, () => store);
}

/** An index in which the files outside `top`, which a workspace lacks, do not count as deleted. */
async function indexOfPart(repository: Repository, top: string, copy: string): Promise<string | undefined> {
  const outside = shellWord(`:(exclude,literal)${relative(repository.top, top)}`);
  const git = "git -c core.splitIndex=false -c core.fsmonitor=false -c core.hooksPath=/dev/null";
  return await runScript([
    `cp ${shellWord(join(repository.gitDirectory, "index"))} "$GIT_INDEX_FILE"`,
    `${git} ls-files -z -- ${outside} | ${git} update-index -z --skip-worktree --stdin`,
  ], { cwd: repository.top, environment: { GIT_INDEX_FILE: copy } })
    // With no git or no index, nothing will ask.
    .then(() => copy, () => undefined);
}
