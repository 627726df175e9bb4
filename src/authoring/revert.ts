// `try --revert`: undoes a commit's changes outside its tests, in the source as it is now.
import { Buffer } from "node:buffer";
import { join, relative, resolve } from "node:path";
import { DEEPEN, Git } from "../affected/git.ts";
import type { RunContext } from "../campaign/context.ts";
import type { Suite } from "../campaign/suite.ts";
import { list } from "../evidence/verdict/wording.ts";
import { isDocumentation, isFrameworkConfig, isHeniFile, isScript, isTestFile } from "../file_kinds.ts";
import { runScript, shellWord } from "../process/tool.ts";
import { Refusal } from "../refusal.ts";
import type { Change } from "../workspace/draft.ts";
import { PathPatterns } from "../workspace/policy.ts";
import type { TriedFault } from "./fault_source.ts";

/** One file of a commit. A blob is absent where the file is. */
interface Touched {
  /** From the source root. */
  path: string;
  fromTop: string;
  parentBlob?: string;
  commitBlob?: string;
  isRegular: boolean;
  parentMode: string;
}

/** Rust keeps unit tests in the file that they test. */
const RUST_TESTS = /^#\[cfg\(test\)\]\s*(pub )?mod \w+ \{\r?\n[^]*?^\}(\r?\n|$)/gm;

export async function revert(context: RunContext, suite: Suite, revision: string): Promise<TriedFault> {
  const { snapshot } = context;
  const git = Git.of(snapshot, "--revert");
  const commit = await git.commit(revision);
  // The object itself, since git shows the first commit of a shallow clone as having no parent.
  const [header, message = ""] = (await git.text(["cat-file", "commit", commit])).split("\n\n");
  const parents = [...header.matchAll(/^parent (\w+)$/gm)].map(([, hash]) => hash);
  const name = commit.slice(0, 7);
  if (parents.length > 0 && !await git.findCommit(parents[0])) {
    throw new Refusal(`--revert: this shallow clone lacks the parent of ${name}. ${DEEPEN}`);
  }

  const touched = await touchedBy(git, parents.length > 0 ? [parents[0], commit] : ["--root", commit], snapshot.root);
  const kinds = Map.groupBy(touched, kindFinder(suite));
  const changes: Change[] = [];
  // Documentation is the fault only where nothing else is: it would make a saved case go stale.
  const undone = kinds.has("source") ? "source" : "documentation";
  for (const file of kinds.get(undone) ?? []) changes.push(...await undo(context, git, file, name));
  const notices = [...kinds].filter(([kind]) => kind !== undone)
    .map(([kind, files]) => `Not undone (${kind}): ${list(files.map(({ path }) => path))}.`);
  if (changes.length === 0) {
    const why = kinds.has(undone)
      ? "its other changes are no longer in the source"
      : "it changes no other file of the project";
    throw new Refusal([`There is nothing to undo in ${name}: tests aside, ${why}.`, ...notices].join("\n"));
  }
  if (parents.length > 1) notices.unshift(`${name} is a merge: what it brought to its first parent is undone.`);
  return { changes, notices, description: `Undoes ${name}: ${message.split("\n")[0]}` };
}

async function touchedBy(git: Git, commits: string[], root: string): Promise<Touched[]> {
  const fields = await git.fields(["diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", ...commits, "--"]);
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [parentMode, commitMode, ...hashes] = field.slice(1).split(" ");
    const [parentBlob, commitBlob] = hashes.map((hash) => /^0+$/.test(hash) ? undefined : hash);
    const fromTop = fields[index + 1];
    const isRegular = parentBlob !== commitBlob && [parentMode, commitMode].every((mode) => /^(100|000)/.test(mode));
    return { path: relative(root, join(git.top, fromTop)), fromTop, parentBlob, commitBlob, isRegular, parentMode };
  });
}

function kindFinder({ adapter, test }: Suite): (file: Touched) => string {
  const cwd = resolve("/", test?.command.workingDirectory ?? ".");
  const named = new PathPatterns(adapter?.files?.map((file) => resolve(cwd, file).slice(1) || ".") ?? []);
  return ({ path, isRegular }) => {
    if (path.startsWith("../")) return "outside the source root";
    const isNamed = (isScript(path) || path.endsWith(".py")) && named.has(path);
    if (isTestFile(path) || isNamed || isFrameworkConfig(path) || isHeniFile(path)) return "tests";
    if (!isRegular || path.split("/").includes("node_modules")) return "links, modes and dependencies";
    return isDocumentation(path) ? "documentation" : "source";
  };
}

async function undo({ snapshot, temporary }: RunContext, git: Git, file: Touched, name: string): Promise<Change[]> {
  const { path } = file;
  const conflict = (why: string) =>
    new Refusal(`${name} cannot be undone in ${path}: ${why}. Make the fault by hand, and give it with --patch.`);
  const found = snapshot.find(path);
  if (found.kind === "barred") throw conflict(found.why);
  const before = found.kind === "file" ? found.bytes : undefined;

  // Through files, since a file's bytes need not be text.
  const [ours, base, theirs] = ["ours", "base", "theirs"].map((side) => join(temporary, `revert-${side}`));
  const extract = async (blob: string | undefined, target: string) => {
    if (!blob) return undefined;
    const line = `git cat-file --filters ${shellWord(`--path=${file.fromTop}`)} ${blob} >${shellWord(target)}`;
    await runScript([line], { cwd: git.top });
    return Buffer.from(Deno.readFileSync(target));
  };
  const fixed = await extract(file.commitBlob, base);
  let after = await extract(file.parentBlob, theirs);
  if (after && fixed && path.endsWith(".rs")) Deno.writeFileSync(theirs, after = withTestsOf(fixed, after));

  if (before && fixed && after && !before.equals(fixed)) {
    Deno.writeFileSync(ours, before);
    const { code } = await git.attempt(["merge-file", "--quiet", ours, base, theirs]);
    if (code !== 0) throw conflict("the same lines have changed since");
    after = Buffer.from(Deno.readFileSync(ours));
  } else if (fixed && after && !before) throw conflict("the file is gone, or is not copied");
  else if (!fixed && before && !before.equals(after!)) throw conflict("another file has taken its place");
  const mode = !before && file.parentMode === "100755" ? 0o755 : undefined;
  return (before && after ? before.equals(after) : before === after) ? [] : [{ path, before, after, mode }];
}

function withTestsOf(fixed: Buffer, unfixed: Buffer) {
  const tests = [...fixed.toString().match(RUST_TESTS) ?? []];
  const kept = unfixed.toString().replace(RUST_TESTS, () => tests.shift() ?? "");
  return Buffer.from([kept, ...tests].join("\n"));
}
