import { parseShell } from "./deps/shell_quote.ts";

/** The words of each simple command in a line of shell. Globs stay as they are written. */
export function shellCommands(line: string, valueOf: (variable: string) => string | undefined): string[][] {
  const commands: string[][] = [[]];
  for (const word of parseShell(line, valueOf)) {
    if (typeof word === "string") commands.at(-1)!.push(word);
    else if ("pattern" in word) commands.at(-1)!.push(word.pattern);
    else commands.push([]);
  }
  return commands.filter(({ length }) => length > 0);
}
