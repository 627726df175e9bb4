import { type CommandName, COMMANDS, type Flag, FLAGS, flagsOf } from "./commands.ts";
import { VERSION } from "./version.ts";

function table(rows: string[][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

export function helpText(command?: CommandName): string {
  if (!command) {
    return `Heni ${VERSION}: shows that your tests notice the faults that they guard against.\n\n` +
      "Usage: heni COMMAND [OPTIONS]\n\n" +
      table(Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary])) +
      '\n"heni COMMAND --help" gives a command\'s options, and "heni --version" the version.\n' +
      "Exit codes: 0 passed, 1 failed, 2 refused or untrustworthy, 130 interrupted.\n";
  }
  const { summary, operands } = COMMANDS[command];
  const rows = flagsOf(command).map((name) => {
    const { value, repeats, help }: Flag = FLAGS[name];
    return [`--${name}${value ? ` ${value}` : ""}`, help + (repeats ? " (repeats)" : "")];
  });
  return `${summary}.\n\nUsage: ${["heni", command, operands, "[OPTIONS]"].filter(Boolean).join(" ")}\n\n${
    table(rows)
  }`;
}
