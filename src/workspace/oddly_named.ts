// Deno cannot spell a name that is not UTF-8, so such files are handled by the shell.
import { runScript, shellWord } from "../process/tool.ts";

/** Copies the children of a directory that are not among `names` into a new one below `scratch`. */
export async function setAsideOddlyNamed(
  directory: string,
  names: string[],
  { scratch, signal }: { scratch: string; signal?: AbortSignal },
): Promise<string> {
  const copies = Deno.makeTempDirSync({ dir: scratch });
  const others = [".", "..", "*", ".*", ...names].map(shellWord).join("|");
  await runScript(
    [`for name in * .*; do case $name in ${others}) ;; *) cp -pPR "./$name" ${shellWord(copies)} ;; esac; done`],
    { cwd: directory, environment: { LC_ALL: "C" }, signal },
  );
  return copies;
}

export async function layOddlyNamed(copies: string, directory: string): Promise<void> {
  await runScript([`cp -pPRf ${shellWord(copies)}/. ${shellWord(directory)}`]);
}
