// A process that puts itself behind the barrier and then becomes the command, so that nothing else is confined.
import { messageOf } from "../refusal.ts";
import { type Handover, PASSED_ON, STARTED } from "./handover.ts";
import { restrict } from "./landlock.ts";
import { addressOf, checked, cString, libc } from "./libc.ts";

const SIGPIPE = 13;

const [handover, ...command] = Deno.args;
const { rules, cwd, receipt }: Handover = JSON.parse(handover);
const note = Deno.openSync(receipt, { write: true, create: true });
const tell = (text: string) => {
  note.seekSync(0, Deno.SeekMode.Start);
  note.writeSync(new TextEncoder().encode(text));
};
const cList = (texts: string[]) => BigUint64Array.from([...texts.map((text) => addressOf(cString(text))), 0n]);

try {
  const variables = Object.entries(Deno.env.toObject()).filter(([name]) => name.startsWith(PASSED_ON))
    .map(([name, value]) => `${name.slice(PASSED_ON.length)}=${value}`);
  Deno.env.set("PATH", Deno.env.get(`${PASSED_ON}PATH`) ?? "");
  Deno.chdir(cwd);
  // Deno ignores this signal, and the command would inherit that.
  libc.signal(SIGPIPE, null);
  restrict(rules);
  tell(STARTED);
  checked(`${command[0]} could not be started`, libc.execvpe(cString(command[0]), cList(command), cList(variables)));
} catch (error) {
  tell(messageOf(error));
  Deno.exit(1);
}
