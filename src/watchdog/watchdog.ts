// The engine's side of the watchdog: a process that outlives it, and has the permissions that it gave up.
import { HELPER_ENVIRONMENT, helperArguments } from "../launch/own_files.ts";
import type { Errands } from "./errands.ts";

/** Every command has this variable, by which what it detached is found again. */
export const MARK_VARIABLE = "HENI_PROCESS_MARK";

/** Each command's mark is the run's plus its number. */
export const MARKS_A_RUN = 10 ** 8;

export interface Request {
  /** Absent if no reply is wanted. */
  id?: number;
  errand: keyof Errands | "dismiss";
  input?: unknown;
}

export interface Reply {
  id?: number;
  value?: unknown;
  error?: string;
}

/** A last line with no end was torn, and is left out. */
export async function* linesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of stream) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    yield* lines;
  }
}

export class Watchdog {
  /** Of 16 digits, so that none is the start of another. */
  readonly mark = 10 ** 15 + Math.floor(Math.random() * 8 * 10 ** 15);
  readonly #child: Deno.ChildProcess;
  readonly #requests: WritableStreamDefaultWriter<Uint8Array>;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #ended: Promise<void>;
  #farewell: string | undefined;
  #lastId = 0;

  /** Unless it is dismissed, it ends the run's processes and removes `directory`. */
  constructor(directory: string) {
    this.#child = new Deno.Command(Deno.execPath(), {
      args: [...helperArguments("src/watchdog/main"), directory, String(this.mark)],
      env: HELPER_ENVIRONMENT,
      cwd: "/",
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      detached: true,
    }).spawn();
    this.#requests = this.#child.stdin.getWriter();
    this.#ended = this.#listen();
  }

  async #listen(): Promise<void> {
    const complaint = new Response(this.#child.stderr).text();
    for await (const line of linesOf(this.#child.stdout)) {
      const reply: Reply = JSON.parse(line);
      this.#waiting.get(reply.id!)!(reply);
      this.#waiting.delete(reply.id!);
    }
    await this.#child.status;
    this.#farewell = `Heni's watchdog has ended. ${await complaint}`.trim();
    for (const answer of this.#waiting.values()) answer({ error: this.#farewell });
  }

  #send(request: Request): Promise<void> {
    // Whoever waits for a reply learns of its end.
    return this.#requests.write(new TextEncoder().encode(JSON.stringify(request) + "\n")).catch(() => {});
  }

  tell<Name extends "watch" | "forget">(errand: Name, ...[input]: Parameters<Errands[Name]>): void {
    this.#send({ errand, input });
  }

  async ask<Name extends keyof Errands>(
    errand: Name,
    ...[input]: Parameters<Errands[Name]>
  ): Promise<Awaited<ReturnType<Errands[Name]>>> {
    if (this.#farewell) throw new Error(this.#farewell);
    const id = ++this.#lastId;
    this.#send({ id, errand, input });
    const { value, error } = await new Promise<Reply>((answer) => this.#waiting.set(id, answer));
    if (error !== undefined) throw new Error(error);
    return value as Awaited<ReturnType<Errands[Name]>>;
  }

  /** Resolves when it has ended: at once if the run has tidied up, and else when it has done that. */
  async release({ isTidy }: { isTidy: boolean }): Promise<void> {
    if (isTidy) await this.#send({ errand: "dismiss" });
    await this.#requests.close().catch(() => {});
    await this.#ended;
  }
}
