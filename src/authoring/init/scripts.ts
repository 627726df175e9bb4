// The commands that a project's own test script runs, through the scripts that it calls.
import { join } from "node:path";
import { picomatch } from "../../deps/picomatch.ts";
import { DENO_CONFIGS } from "../../project_file.ts";
import { shellCommands } from "../../shell_commands.ts";
import type { Folder } from "./folder.ts";

/** Stands in a word for what only a shell could work out. */
export const COMPUTED = "\0";

export interface Step {
  words: string[];
  /** The scripts that led here, outermost first. */
  callers: string[];
  /** Where an earlier `cd` left it. */
  directory?: string;
}

export interface Scripts {
  /** The file that holds them. */
  source: string;
  texts: Map<string, string>;
  /** The command that runs one. */
  commandFor(name: string): string[];
}

const CALLS = /^((npm|pnpm|yarn|bun) run(-script)?|pnpm|yarn|node --run|deno task|make)$/;

/** In the order of trust. */
export function scriptsOf(folder: Folder): Scripts[] {
  const denoFile = folder.has(...DENO_CONFIGS) ?? "deno.json";
  const makefile = folder.has("GNUmakefile", "Makefile", "makefile") ?? "Makefile";
  const texts = (scripts: Record<string, unknown> = {}) =>
    new Map(Object.entries(scripts ?? {}).map(([name, text]) => [name, String(Object(text).command ?? text)]));
  const npm = texts(folder.json("package.json").scripts);
  if (/no test specified/.test(npm.get("test") ?? "")) npm.delete("test");
  const manager = folder.packageManager;
  return [
    {
      source: "package.json",
      texts: npm,
      commandFor: (name) => name === "test" && manager !== "bun" ? [manager, name] : [manager, "run", name],
    },
    { source: denoFile, texts: texts(folder.json(denoFile).tasks), commandFor: (name) => ["deno", "task", name] },
    { source: makefile, texts: recipes(folder.text(makefile)), commandFor: (name) => ["make", name] },
  ];
}

/** The script that runs the tests. */
export function testScript({ texts }: Scripts): string | undefined {
  return ["test", "tests", "test:unit", "unit", "test-unit"].find((name) => texts.has(name));
}

/** Each target's prerequisites, as calls, and then its commands, with plain variables filled in. */
function recipes(makefile: string): Map<string, string> {
  const text = makefile.replace(/\\\n/g, " ");
  const variables = new Map([...text.matchAll(/^(\w+) *[:?]?= *(.*)$/gm)].map(([, name, value]) => [name, value]));
  const rules = [...text.matchAll(/^([\w-]+) *:(?!=)([^\n#;]*).*((?:\n\t.*)*)/gm)];
  return new Map(rules.map(([, name, needs, body]) => {
    const calls = needs.match(/\S+/g)?.map((need) => `make ${need}`) ?? [];
    const lines = body.split(/\n\t[@+-]*/).map((line) =>
      line.replace(/\$[({](\w+)[)}]/g, (_, key) => key === "MAKE" ? "make" : variables.get(key) ?? "$UNKNOWN")
    );
    return [name, [...calls, ...lines].join("\n")];
  }));
}

export function stepsOf(scripts: Scripts, name: string, callers: string[] = []): Step[] {
  const text = scripts.texts.get(name);
  if (text === undefined || callers.includes(name)) return [];
  const steps = scripts.source === "package.json" ? stepsOf(scripts, `pre${name}`, callers) : [];
  const trail = [...callers, name];
  for (const line of text.split("\n")) {
    let directory: string | undefined;
    for (const words of commandsOf(line)) {
      if (words[0] === "cd") directory = join(directory ?? ".", words[1] ?? ".");
      else steps.push(...!directory && called(scripts, words, trail) || [{ words, callers: trail, directory }]);
    }
  }
  return steps;
}

/** The steps of the scripts that a command calls, inside whatever wraps the call and with what it adds. */
function called(scripts: Scripts, all: string[], trail: string[]): Step[] | undefined {
  const words = all.filter((word) => !/^(-s|--silent|--if-present)$/.test(word));
  if (/^(npm-run-all2?|run-[sp]|concurrently)$/.test(words[0])) {
    const patterns = words.slice(1).map((word) => word.replace(/^(npm|pnpm|yarn):/, "")).filter(Boolean);
    return patterns.flatMap((pattern) => [...scripts.texts.keys()].filter((name) => picomatch(pattern)(name)))
      .flatMap((name) => stepsOf(scripts, name, trail));
  }
  if (
    words.some((word) =>
      /^(-r|-ws?|--(workspaces?|recursive|filter|prefix|cwd)\b.*)$/.test(word) && !words.includes("--")
    )
  ) {
    return undefined;
  }
  for (let at = 0; at < words.length; at++) {
    for (const length of [2, 1]) {
      const [caller, name] = [words.slice(at, at + length).join(" "), words[at + length]];
      const isCall = CALLS.test(caller) || (caller === "npm" && name === "test");
      if (!isCall || !scripts.texts.has(name)) continue;
      const variables = words.slice(0, at).filter((word) => /^\w+=/.test(word));
      const added = words.slice(at + length + 1).filter((word) => word !== "--");
      return stepsOf(scripts, name, trail).map((step, index, { length: count }) => (
        { ...step, words: [...variables, ...step.words, ...index === count - 1 ? added : []] }
      ));
    }
  }
}

function commandsOf(line: string): string[][] {
  const plain = line.replace(/\$\([^()]*\)|`[^`]*`/g, () => "$SUBSTITUTED").replace(/\d?>>?&?\s*[^\s;&|]+/g, "");
  try {
    return shellCommands(plain, () => COMPUTED);
  } catch {
    // What a shell could not read either runs no framework.
    return [];
  }
}
