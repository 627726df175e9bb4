// Questions to the checkout's repository. None of them writes to it.
import { runTool, type ToolOutcome } from "../process/tool.ts";
import { Refusal } from "../refusal.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

export const DEEPEN = 'Fetch the history with "git fetch --unshallow" (in GitHub Actions: fetch-depth: 0).';

export class Git {
  /** `flag` is the option that needs git, for refusals. */
  private constructor(readonly top: string, readonly flag: string) {}

  static of({ root, surroundings: { repository } }: Snapshot, flag: string): Git {
    if (repository) return new Git(repository.top, flag);
    throw new Refusal(`${flag} needs a git repository, and ${root} is in none. Run it in a clone, or drop ${flag}.`);
  }

  /** Runs at the repository's top, so paths are from there. */
  async attempt(args: string[]): Promise<ToolOutcome> {
    try {
      return await runTool("git", args, { cwd: this.top, environment: { GIT_OPTIONAL_LOCKS: "0" } });
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
      throw new Refusal(`${this.flag} needs git, which is not on PATH. Install git, or drop ${this.flag}.`);
    }
  }

  async text(args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args);
    if (code === 0) return stdout;
    throw new Refusal(`${this.flag} could not read the repository at ${this.top}: ${stderr.trim()}`);
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.text(args)).split("\0").slice(0, -1);
  }

  /** The hash of the commit that a revision names, if this clone has it. */
  async findCommit(revision: string): Promise<string | undefined> {
    const verify = async (name: string) => {
      const { code, stdout } = await this.attempt(["rev-parse", "--quiet", "--verify", name]);
      return code === 0 ? stdout.trim() : undefined;
    };
    // Peeling is a second step, since a revision such as `:/text` would take the suffix for more text.
    const object = /^[^-^]/.test(revision) ? await verify(revision) : undefined;
    return object && await verify(`${object}^{commit}`);
  }

  /** Where the history of `HEAD` left that of a revision; the revision itself, where this clone shows no such commit. */
  async forkPoint(revision: string): Promise<string> {
    const commit = await this.commit(revision);
    const { code, stdout } = await this.attempt(["merge-base", commit, "HEAD"]);
    return code === 0 ? stdout.trim() : commit;
  }

  async commit(revision: string): Promise<string> {
    const hash = await this.findCommit(revision);
    if (hash) return hash;
    const isShallow = (await this.text(["rev-parse", "--is-shallow-repository"])).trim() === "true";
    throw new Refusal(
      isShallow
        ? `${this.flag}: this shallow clone has no commit "${revision}". ${DEEPEN}`
        : `${this.flag}: git knows no commit "${revision}". Name one commit, branch or tag, and fetch it if it is remote.`,
    );
  }
}
