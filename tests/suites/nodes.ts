/** The variables that make Heni find each Node: the one that CI installs, and the machine's own, which may be older. */
export const NODES: Record<string, Record<string, string>> = { current: {}, system: { PATH: Deno.env.get("PATH")! } };
