// Usage: deno task bench [peers|commands|languages|interrupt] [ARGUMENT...]. With no part, all of them run.
// Each part says at its top what it measures and which arguments it takes.
const PARTS: Record<string, string> = {
  peers: "peers.ts",
  commands: "commands.ts",
  languages: "other_languages.ts",
  interrupt: "interrupt.ts",
};

const [part, ...args] = Deno.args;
if (part !== undefined && !(part in PARTS)) {
  console.error(`There is no part "${part}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  Deno.exit(2);
}
for (const file of part ? [PARTS[part]] : Object.values(PARTS)) {
  const script = import.meta.resolve(`./${file}`);
  const { success } = await new Deno.Command(Deno.execPath(), { args: ["run", "-A", script, ...args] }).spawn().status;
  if (!success) Deno.exitCode = 1;
}
