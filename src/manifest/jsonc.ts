import { relative } from "node:path";
import { printParseErrorCode, visit } from "../deps/jsonc.ts";
import { Refusal } from "../refusal.ts";

export const MOST_BYTES = 64 * 2 ** 20;
const MOST_DEPTH = 64;

export type JsonPath = readonly PropertyKey[];

export interface JsonDocument {
  value: unknown;
  duplicateKeys: { path: JsonPath; place: string }[];
  /** `line:column` for each path, or for the deepest part of it that exists. */
  placesOf(paths: JsonPath[]): string[];
}

/** Reads JSON with comments and trailing commas. Any flaw is refused with its place. */
export function readJsonc(path: string): JsonDocument {
  const name = relative(Deno.cwd(), path);
  if (Deno.statSync(path).size > MOST_BYTES) {
    throw new Refusal(`${name} is larger than the limit of 64 MiB. Split it into several campaigns.`);
  }
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(path));
  } catch (error) {
    throw error instanceof TypeError ? new Refusal(`${name} is not UTF-8 text. Save it as UTF-8.`) : error;
  }
  return parseDocument(text, name);
}

export function parseDocument(text: string, name: string): JsonDocument {
  const options = { allowTrailingComma: true };
  const top: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [top];
  const duplicateKeys: JsonDocument["duplicateKeys"] = [];
  let key = "";

  const add = (value: unknown) => {
    const parent = open.at(-1)!;
    if (Array.isArray(parent)) parent.push(value);
    else if (key !== "__proto__") parent[key] = value;
    else Object.defineProperty(parent, key, { value, enumerable: true, configurable: true });
  };
  const begin = (container: typeof open[number], line: number, column: number) => {
    if (open.length > MOST_DEPTH) {
      throw new Refusal(`${name}:${line + 1}:${column + 1}: nested deeper than the limit of ${MOST_DEPTH}.`);
    }
    add(container);
    open.push(container);
  };
  visit(text, {
    onObjectBegin: (_offset, _length, line, column) => begin({}, line, column),
    onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onLiteralValue: add,
    onObjectProperty(property, _offset, _length, line, column, pathOf) {
      key = property;
      if (!Object.hasOwn(open.at(-1)!, key)) return;
      duplicateKeys.push({ path: [...pathOf(), key], place: `${line + 1}:${column + 1}` });
    },
    onError(code, offset, length, line, column) {
      const cause = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
      const found = length > 0 ? JSON.stringify(text.slice(offset, offset + Math.min(length, 30))) : "the end";
      throw new Refusal(`${name}:${line + 1}:${column + 1}: not valid JSON: ${cause} at ${found}.`);
    },
  }, options);

  function placesOf(paths: JsonPath[]): string[] {
    const prefixes = (path: JsonPath) => path.map((_, index) => JSON.stringify(path.slice(0, path.length - index)));
    const places = new Map<string, string | undefined>(paths.flatMap(prefixes).map((prefix) => [prefix, undefined]));
    const note = (path: JsonPath, line: number, column: number) => {
      const prefix = JSON.stringify(path);
      if (places.has(prefix) && !places.get(prefix)) places.set(prefix, `${line + 1}:${column + 1}`);
    };
    visit(text, {
      onObjectProperty: (property, _offset, _length, line, column, pathOf) =>
        note([...pathOf(), property], line, column),
      onObjectBegin: (_offset, _length, line, column, pathOf) => note(pathOf(), line, column),
      onLiteralValue: (_value, _offset, _length, line, column, pathOf) => note(pathOf(), line, column),
    }, options);
    return paths.map((path) => prefixes(path).map((prefix) => places.get(prefix)).find(Boolean) ?? "1:1");
  }
  return { value: top[0], duplicateKeys, placesOf };
}
