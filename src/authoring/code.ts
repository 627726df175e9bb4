// Writes the TypeScript of configs and saved faults.
import { dirname, relative } from "node:path";
import { exists } from "../file_info.ts";
import { runTool } from "../process/tool.ts";
import { messageOf, Refusal } from "../refusal.ts";

/** A call of a builder. Trailing arguments and fields that are `undefined` or `{}` are left out. */
export class Call {
  readonly values: unknown[];

  constructor(readonly builder: string, ...values: unknown[]) {
    this.values = values.slice(0, values.findLastIndex((value) => !isEmpty(value)) + 1);
  }
}

/** Past this many lines, a text is written line by line. */
const MOST_LINES_IN_ONE = 3;

function isEmpty(value: unknown): boolean {
  return value === undefined || (value?.constructor === Object && Object.values(value).every(isEmpty));
}

/** A string literal in which nothing is invisible or reorders the line. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`,
  );
}

/** A module whose default export is this call, with the imports that it needs. */
export function moduleText(call: Call): string {
  const builders = new Set<string>();
  const spell = (value: unknown, depth: number): string => {
    const inner = (each: unknown) => spell(each, depth + 1);
    if (value instanceof Call) {
      builders.add(value.builder);
      return `${value.builder}(${value.values.map(inner).join(", ")})`;
    }
    if (typeof value === "string") {
      const lines = value.split("\n");
      return lines.length > MOST_LINES_IN_ONE ? `[\n${lines.map(quoted).join(",\n")}].join("\\n")` : quoted(value);
    }
    if (Array.isArray(value)) return `[${value.map(inner).join(", ")}]`;
    if (typeof value !== "object" || value === null) return String(value);
    const fields = Object.entries(value).filter(([, field]) => !isEmpty(field))
      .map(([name, field]) => `${/^[a-z_]\w*$/i.test(name) ? name : quoted(name)}: ${inner(field)}`);
    // The formatter keeps an object open if a line ends after its brace.
    return `{${depth === 1 ? "\n" : ""}${fields.join(", ")}}`;
  };
  const body = spell(call, 0);
  const names = [...builders].sort((a, b) => a.localeCompare(b, "en"));
  return `import { ${names.join(", ")} } from "@heni/cli/config";\n\nexport default ${body};\n`;
}

/** As `deno fmt` would leave it in this directory. */
export async function formatted(text: string, directory: string): Promise<string> {
  const format = (...flags: string[]) =>
    runTool(Deno.execPath(), ["fmt", "--quiet", ...flags, "--ext=ts", "-"], { cwd: directory, input: text });
  const own = await format();
  // Deno may be unable to read the configuration of a project that is not its own.
  const { code, stdout, stderr } = own.code === 0 ? own : await format("--no-config");
  if (code !== 0) throw new Error(`deno fmt failed: ${stderr.trim()}`);
  return stdout;
}

/** Never overwrites. */
export function writeNew(path: string, text: string): void {
  try {
    if (!exists(dirname(path))) Deno.mkdirSync(dirname(path));
    Deno.writeTextFileSync(path, text, { createNew: true });
  } catch (error) {
    throw new Refusal(`${relative(Deno.cwd(), path)} could not be written: ${messageOf(error)}`);
  }
}
