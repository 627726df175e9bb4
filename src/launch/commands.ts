// The command line, as data: the launcher parses and explains it without loading the engine.

export interface Flag {
  /** The placeholder of its value; absent for a switch. */
  value?: string;
  repeats?: boolean;
  help: string;
}

export const FLAGS = {
  "case": { value: "ID", repeats: true, help: "Take this case" },
  "tag": { value: "TAG", repeats: true, help: "Take the cases with this tag" },
  "config": { value: "FILE", help: "The config (default: heni.config.ts, then heni.json)" },
  "changed": { value: "REV", help: "Take only what the changes since this git revision can affect" },
  "shard": { value: "K/N", help: "Take the Kth of N even parts" },
  "jobs": { value: "N", help: "How many cases run at once (default: the cores)" },
  "fresh": { help: "A new copy for every role and a new process for every stage" },
  "unconfined": { help: "Run generated faults with no write barrier: one may then delete your files" },
  "confirm": { value: "N", help: "Repeat both roles N times, to expose flaky tests" },
  "min-score": { value: "PERCENT", help: "Exit with 1 if the score is below this" },
  "output": { value: "DIRECTORY", help: "A new directory for the report (default: mutation-results/RUN)" },
  "recover": { help: "Rebuild the report of a killed run from its journal" },
  "format": { value: "FORMAT", help: "text, json, html, markdown, junit, sarif, github or mutation" },
  "old": { value: "TEXT", help: "With PATH: the text to replace" },
  "new": { value: "TEXT", help: "With PATH: what takes its place" },
  "patch": { value: "FILE", help: "The fault is this diff (- for stdin)" },
  "revert": { value: "REV", help: "The fault undoes this commit, but for its tests" },
  "fault": { value: "ID", help: "The fault is this one of the latest sweep" },
  "save": { value: "ID", help: "Keep it as faults/ID.heni.ts" },
  "json": { help: "Print one JSON document" },
  "color": { value: "WHEN", help: "auto, always or never" },
  "help": { help: "Show this" },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

export interface CommandInfo {
  summary: string;
  /** As the usage line shows them. */
  operands: string;
  /** How many there may be. */
  operandCount: [least: number, most: number];
  /** Beside `json`, `color` and `help`, which every command has. */
  flags: FlagName[];
  /** Where it takes its config from, if it has one. */
  config?: "operand" | "flag";
}

const ON_CONFIG = { operands: "[CONFIG]", operandCount: [0, 1], config: "operand" } satisfies Partial<CommandInfo>;
const REPORTING: FlagName[] = ["changed", "shard", "jobs", "fresh", "unconfined", "confirm", "output"];

export const COMMANDS = {
  init: { summary: "Write a heni.config.ts for this project", operands: "", operandCount: [0, 0], flags: [] },
  run: { summary: "Run the declared faults", ...ON_CONFIG, flags: ["case", "tag", ...REPORTING] },
  sweep: {
    summary: "Generate faults, to find where tests are missing",
    operands: "[PATTERN[:FROM-TO]...]",
    operandCount: [0, Infinity],
    flags: ["config", "min-score", ...REPORTING],
    config: "flag",
  },
  try: {
    summary: "Apply one fault, and see which tests notice",
    operands: "[PATH]",
    operandCount: [0, 1],
    flags: ["old", "new", "patch", "revert", "fault", "save", "config", "fresh", "unconfined"],
    config: "flag",
  },
  check: {
    summary: "Check the config, its programs and its edits, running no test",
    ...ON_CONFIG,
    flags: ["case", "tag"],
  },
  list: { summary: "List the cases", ...ON_CONFIG, flags: ["case", "tag"] },
  tests: { summary: "Run the suite once, and list its test IDs", ...ON_CONFIG, flags: [] },
  compile: { summary: "Print the manifest", ...ON_CONFIG, flags: [] },
  report: {
    summary: "Show a stored run (default: the latest)",
    operands: "[DIRECTORY]",
    operandCount: [0, 1],
    flags: ["format", "recover"],
  },
  merge: {
    summary: "Join the shards of a run",
    operands: "DIRECTORY...",
    operandCount: [1, Infinity],
    flags: ["output"],
  },
} satisfies Record<string, CommandInfo>;

export type CommandName = keyof typeof COMMANDS;

export function flagsOf(command: CommandName): FlagName[] {
  return [...COMMANDS[command].flags, "json", "color", "help"];
}
