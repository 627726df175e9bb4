import { type Campaign, load } from "../manifest/load.ts";
import type { Invocation, Scope } from "../launch/launch.ts";
import { manifestPaths } from "../launch/permissions.ts";
import { Refusal } from "../refusal.ts";
import { inert } from "../report/terminal/style.ts";
import type { Channel } from "./terminal.ts";

/** What each command is given. */
export interface CommandContext extends Invocation {
  stdout: Channel;
  stderr: Channel;
  signal: AbortSignal;
}

/** Thrown to have the launcher start the engine again, with the right to read what the manifest leads to. */
export class WiderScope extends Error {
  constructor(readonly scope: Scope) {
    super("The manifest leads beyond what the engine may read.");
  }
}

/** Loads the command's config. With `reachesSource`, the engine can afterwards read its source root and programs. */
export async function loadCampaign(context: CommandContext, { reachesSource = true } = {}): Promise<Campaign> {
  let logged = "";
  const campaign = await load(context.configPath, { signal: context.signal, onLog: (text) => logged = text }).catch(
    (error) => {
      context.stderr.write(inert(logged));
      throw error;
    },
  );
  const scope = manifestPaths(campaign);
  const isReadable = (path: string) => Deno.permissions.querySync({ name: "read", path }).state === "granted";
  if (reachesSource && !context.granted && (scope.root !== campaign.directory || !scope.tools.every(isReadable))) {
    throw new WiderScope(scope);
  }
  context.stderr.write(inert(logged));
  return campaign;
}

export function countFlag(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new Refusal(`--${name} must be a whole number, not "${text}".`);
}

export function percentFlag(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+(\.\d+)?%?$/.test(text)) throw new Refusal(`--${name} must be a number, not "${text}".`);
  // A report holds the score as a fraction. Taken as a percentage, that would let nearly anything pass.
  if (Number(text) > 0 && Number(text) < 1) {
    const meant = Number((Number(text) * 100).toPrecision(12));
    throw new Refusal(`--${name} is a percentage. Give ${meant}, or ${text}% if that is what you mean.`);
  }
  return parseFloat(text);
}
