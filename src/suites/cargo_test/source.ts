// Just enough reading of Rust source to say what stands at a panic's place, and whether that is test code.
import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";

const TOKEN = /\/\/.*|\/\*|\b[bc]?r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/gu;
const TEST_ATTRIBUTE = new RegExp(
  String.raw`#(!?)\[\s*(?:cfg\s*\(\s*(?:all\s*\((?:[^()]*,)?\s*test\s*[,)]|test\s*\))|` +
    String.raw`(?:\w+::)*(?:test|rstest|test_case|quickcheck|proptest)\b)`,
  "g",
);

/** The source with its comments and literals turned to spaces. */
export function blank(source: string): string {
  const token = new RegExp(TOKEN);
  let [code, position] = ["", 0];
  for (let match; (match = token.exec(source));) {
    if (match[0] === "/*") token.lastIndex = endOfComment(source, match.index);
    code += source.slice(position, match.index) + source.slice(match.index, token.lastIndex).replace(/[^\n]/gu, " ");
    position = token.lastIndex;
  }
  return code + source.slice(position);
}

/** Block comments nest. */
function endOfComment(source: string, start: number): number {
  const mark = /\/\*|\*\//g;
  mark.lastIndex = start;
  for (let depth = 0, match; (match = mark.exec(source));) {
    if ((depth += match[0] === "/*" ? 1 : -1) === 0) return mark.lastIndex;
  }
  return source.length;
}

/** The spans of blanked code that only a test build compiles. */
export function testSpans(code: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  for (const { index, 1: inner } of code.matchAll(TEST_ATTRIBUTE)) {
    if (index >= (spans.at(-1)?.[1] ?? 0)) spans.push([index, endOfItem(code, index, inner === "!")]);
  }
  return spans;
}

/** An item ends with its braces or its semicolon, a field or an arm at a comma, and all with what encloses them. */
function endOfItem(code: string, start: number, isInner: boolean): number {
  const mark = /[()[\]{};,]|\b(?:fn|impl|mod|trait)\b/g;
  mark.lastIndex = start;
  let [depth, isItem] = [0, false];
  for (let match; (match = mark.exec(code));) {
    const [text] = match;
    if (text.length > 1) isItem = true;
    else depth += "([{".includes(text) ? 1 : ")]}".includes(text) ? -1 : 0;
    if (depth < 0 || depth === 0 && !isInner && (text === "}" || text === ";" || text === "," && !isItem)) {
      return mark.lastIndex;
    }
  }
  return code.length;
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

/** The Rust files of one workspace, each read once. */
export class Sources {
  readonly #files = new Map<string, { code: string; spans: [number, number][] } | undefined>();

  constructor(readonly root: string) {}

  /** The text of a file in the workspace. */
  text(file: string): string | undefined {
    const isThere = file.startsWith(`${this.root}/`) && !file.includes("\0") && existsSync(file);
    return isThere && Deno.statSync(file).isFile ? Deno.readTextFileSync(file) : undefined;
  }

  /** The code of a place's line: one character before it, and all from it on. */
  at({ file, line, column }: Place): { before: string; from: string } {
    // A panic counts a tab as four columns.
    const characters = [...this.#read(file)?.code.split("\n", line)[line - 1]?.replaceAll("\t", "    ") ?? ""];
    return { before: characters[column - 2] ?? "", from: characters.slice(column - 1).join("") };
  }

  /** Whether a place is in a package's `tests` or `benches`, or in an item or module that only tests compile. */
  isTestCode(place: Place, packageDirectory: string): boolean {
    const source = this.#read(place.file);
    if (!source) return false;
    if (/^(tests|benches)\//.test(relative(packageDirectory, place.file))) return true;
    const endOfLine = source.code.split("\n", place.line).join("\n").length;
    return this.#isTestOnly(place.file, endOfLine - this.at(place).from.length);
  }

  #isTestOnly(file: string, offset: number): boolean {
    if (this.#read(file)?.spans.some(([start, end]) => start <= offset && offset < end)) return true;
    const module = basename(file) === "mod.rs" ? dirname(file) : file.replace(/\.rs$/, "");
    const [name, directory] = [basename(module), dirname(module)];
    const parents = [`${directory}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((each) => join(directory, each))];
    return !/^(lib|main)$/.test(name) && parents.some((parent) => {
      const declarations = this.#read(parent)?.code.matchAll(/\bmod\s+(?:r#)?(\w+)\s*;/g) ?? [];
      const declaration = [...declarations].find((match) => match[1] === name);
      return declaration !== undefined && this.#isTestOnly(parent, declaration.index);
    });
  }

  #read(file: string) {
    if (!this.#files.has(file)) {
      const text = this.text(file);
      const code = text === undefined ? undefined : blank(text);
      this.#files.set(file, code === undefined ? undefined : { code, spans: testSpans(code) });
    }
    return this.#files.get(file);
  }
}
