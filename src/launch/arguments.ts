import { parseArgs } from "node:util";
import { Refusal } from "../refusal.ts";
import { type CommandInfo, type CommandName, COMMANDS, type Flag, type FlagName, FLAGS, flagsOf } from "./commands.ts";

type ValueOf<F> = F extends { repeats: boolean } ? string[] : F extends { value: string } ? string : boolean;

export type Flags = { [Name in FlagName]?: ValueOf<typeof FLAGS[Name]> };

export interface CommandLine {
  command: CommandName;
  operands: string[];
  flags: Flags;
}

export function parseCommandLine([name, ...args]: string[]): CommandLine {
  if (!Object.hasOwn(COMMANDS, name)) {
    const kind = name.startsWith("-") ? "A command must come before" : "There is no command";
    throw new Refusal(`${kind} "${name}". The commands are ${Object.keys(COMMANDS).join(", ")}.`);
  }
  const command = name as CommandName;
  const known = flagsOf(command);
  const options = Object.fromEntries(known.map((flag) => {
    const { value, repeats = false }: Flag = FLAGS[flag];
    return [
      flag,
      { type: value ? "string" : "boolean", multiple: repeats, ...flag === "help" && { short: "h" } } as const,
    ];
  }));
  // Strict parsing would refuse a value that starts with a dash, as the text of an edit may.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const hint = `"heni ${command} --help" lists the options.`;
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    if (!known.includes(token.name as FlagName)) {
      throw new Refusal(`heni ${command} has no option ${token.rawName}. ${hint}`);
    }
    const { value }: Flag = FLAGS[token.name as FlagName];
    const isFreeText = value === "TEXT" || token.inlineValue;
    if (value && (token.value === undefined || (!isFreeText && token.value.startsWith("--")))) {
      throw new Refusal(`${token.rawName} needs a value: ${token.rawName} ${value}.`);
    }
    if (!value && token.value !== undefined) throw new Refusal(`${token.rawName} takes no value.`);
  }
  const flags = values as Flags;
  if (flags.color !== undefined && !["auto", "always", "never"].includes(flags.color)) {
    throw new Refusal(`--color must be auto, always or never, not "${flags.color}".`);
  }
  const { operands, operandCount: [least, most] }: CommandInfo = COMMANDS[command];
  if (!flags.help && (positionals.length < least || positionals.length > most)) {
    const cause = positionals.length < least
      ? `needs a ${operands.replace("...", "")}`
      : `did not expect "${positionals[most]}"`;
    throw new Refusal(`heni ${command} ${cause}. Usage: heni ${command} ${operands}`.trim());
  }
  return { command, operands: positionals, flags };
}

/** The config as the user named it; `undefined` for the default one, or for a command that has none. */
export function givenConfig({ command, operands, flags }: CommandLine): string | undefined {
  const { config }: CommandInfo = COMMANDS[command];
  return config === "operand" ? operands[0] : flags.config;
}
