// What Node loads before a program: `--require` and `--import`.

export interface Preload {
  kind: "require" | "import";
  specifier: string;
}

const PRELOAD = /^(?:-r|--(require|import))(?:=(.*))?$/s;
const TRANSFORMER =
  /^(tsx|ts-node|esbuild-register|sucrase|jiti|amaro|coffeescript|tsconfig-paths|source-map-support|@(babel|swc|swc-node|oxc-node|esbuild-kit)\/[\w-]+)(\/|$)|\/\.pnp\.cjs$/;

/** Whether a module only teaches Node to load files. It holds nothing of a run's, so a host loads it once. */
export function isTransformer(specifier: string): boolean {
  return TRANSFORMER.test(specifier);
}

/** Takes out of Node's flags the preloads that every run must evaluate anew: all from the first that may hold state. */
export function splitPreloads(flags: string[]): { flags: string[]; preloads: Preload[] } {
  const kept: string[] = [];
  const preloads: Preload[] = [];
  for (let index = 0; index < flags.length; index++) {
    const match = PRELOAD.exec(flags[index]);
    if (!match) {
      kept.push(flags[index]);
      continue;
    }
    const preload: Preload = {
      kind: match[1] === "import" ? "import" : "require",
      specifier: match[2] ?? flags[++index],
    };
    if (preloads.length === 0 && isTransformer(preload.specifier)) kept.push(`--${preload.kind}`, preload.specifier);
    else preloads.push(preload);
  }
  return { flags: kept, preloads };
}

/** Why no host can serve a process that gets these flags, modules and variables, if none can. */
export function whyNotWarm(words: string[], environment: Record<string, string | undefined>): string | undefined {
  const inherited = (environment.NODE_OPTIONS ?? "").replaceAll('"', "").split(/\s+/);
  if (splitPreloads(inherited).preloads.length > 0) return "NODE_OPTIONS preloads a module, which cannot be reloaded";
  const all = [...inherited, ...words].join(" ");
  const loaders = [...all.matchAll(/--(?:experimental-)?loader[= ](\S+)/g)].map((match) => match[1]);
  if (!loaders.every(isTransformer)) return "a loader of the project's own cannot be reloaded";
  const checksTypes = /\bts-node(?!\S*transpile-only)/.test(all) && environment.TS_NODE_TRANSPILE_ONLY !== "true";
  return checksTypes ? "ts-node would check types against files as it first saw them" : undefined;
}
