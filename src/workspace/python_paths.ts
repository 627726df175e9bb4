// Rewrites the absolute paths that Python's installers leave in text files.
import { dirname, resolve } from "node:path";

/** Gives the new place of an absolute path, or `undefined` if it stays. */
export type Relocate = (path: string) => string | undefined;

const PATH_LITERAL = /(?<![\w'"])(['"])(\/(?:\\.|(?!\1)[^\\\n\0]){0,4096})\1/g;
const SHELL_WORD = String.raw`(?:'[^'\n]*'|"[^"\n]*"|\\.|[^\s'"\\])+`;

/** Relocates a `.pth` file, an egg link or an editable install's finder, whose own path is `file`. */
export function relocatePointer(file: string, text: string, relocate: Relocate): string {
  if (file.endsWith(".py")) return relocateLiterals(text, relocate);
  let lines = 0;
  return text.replace(/[^\r\n\uFEFF]+/g, (line) => {
    // An egg link's second line is relative to its first.
    if (/^(#|\s*$)/.test(line) || lines++ > 0 && file.endsWith(".egg-link")) return line;
    if (/^import\s/.test(line)) return relocateLiterals(line, relocate);
    const path = resolve(dirname(file), line.trimEnd());
    return relocate(path) ?? path;
  });
}

/** Relocates a file of an environment's `bin`: an entry point, or a script that activates the environment. */
export function relocateScript(text: string, relocate: Relocate): string {
  const relocateWord = (whole: string, before: string, word: string) => {
    const path = unquote(word);
    const moved = path.startsWith("/") ? relocate(path) : undefined;
    return moved === undefined ? whole : before + quote(moved);
  };
  if (!text.startsWith("#!")) {
    return text.replace(new RegExp(String.raw`(\bVIRTUAL_ENV=)(${SHELL_WORD})`, "g"), relocateWord);
  }
  const launcher = new RegExp(String.raw`^(#!/bin/sh\n'''exec' )(${SHELL_WORD})`).exec(text);
  if (launcher) {
    const [whole, before, word] = launcher;
    return relocateWord(whole, before, word) + relocateLiterals(text.slice(whole.length), relocate);
  }
  const [line, interpreter, flags] = /^#!\s*"?(\/.*\/(?:python|pypy)[^\s"/]*)"?(.*)\r?\n/.exec(text) ?? [];
  const moved = line === undefined ? undefined : relocate(interpreter);
  if (line === undefined || moved === undefined) return text;
  return shebang(moved, flags) + relocateLiterals(text.slice(line.length), relocate);
}

/** A kernel reads a short first line and splits it at a space. The other form is both a shell and a Python script. */
function shebang(interpreter: string, flags: string): string {
  if (/^[!-~]{1,120}$/.test(interpreter)) return `#!${interpreter}${flags}\n`;
  return `#!/bin/sh\n'''exec' ${quote(interpreter)}${flags} "$0" "$@"\n' '''\n`;
}

const quote = (word: string) => `'${word.replaceAll("'", `'"'"'`)}'`;

const unquote = (word: string) =>
  word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, (_, single, double, escaped) => single ?? double ?? escaped);

function relocateLiterals(code: string, relocate: Relocate): string {
  return code.replace(PATH_LITERAL, (whole, mark: string, body: string) => {
    const moved = relocate(unescapeLiteral(body));
    return moved === undefined ? whole : mark + escapeLiteral(moved) + mark;
  });
}

function unescapeLiteral(body: string): string {
  return body.replace(
    /\\(?:(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4})|(.))/g,
    (_, code?: string, character = "") =>
      code ? String.fromCodePoint(parseInt(code.slice(1), 16)) : { t: "\t", n: "\n" }[character as string] ?? character,
  );
}

/** In ASCII, since Python reads a `.pth` file in the locale's encoding. */
function escapeLiteral(path: string): string {
  return path.replace(/[^ -~]|['"\\]/gu, (each) => `\\U${each.codePointAt(0)!.toString(16).padStart(8, "0")}`);
}
