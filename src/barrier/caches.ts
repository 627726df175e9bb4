// Where toolchains keep what they have downloaded and compiled. Only these parts are writable, and not the programs,
// settings and credentials beside them.
import { join } from "node:path";

export interface Cache {
  /** The toolchain is present if one of these is on `PATH`. */
  programs: string[];
  /** Its directory, unless one of `variables` names another. */
  usual: string;
  variables?: string[];
  /** What is writable in that directory. The default is all of it. */
  folders?: string[];
  files?: string[];
}

/** The directories in which programs keep the user's files, by the variable that moves each. */
export function userDirectories(home: string, environment: Record<string, string | undefined>) {
  const from = (name: string, usual: string) => environment[name]?.match(/^\/.*[^/]/)?.[0] ?? join(home, usual);
  return {
    XDG_CACHE_HOME: from("XDG_CACHE_HOME", ".cache"),
    XDG_CONFIG_HOME: from("XDG_CONFIG_HOME", ".config"),
    XDG_DATA_HOME: from("XDG_DATA_HOME", ".local/share"),
    XDG_STATE_HOME: from("XDG_STATE_HOME", ".local/state"),
  };
}

export function toolchainCaches(home: string, environment: Record<string, string | undefined>): Cache[] {
  const xdg = userDirectories(home, environment);
  const system = Deno.build.os === "darwin" ? join(home, "Library/Caches") : xdg.XDG_CACHE_HOME;
  const [go, cabal, java] = [["go"], ["cabal"], ["java"]];
  return [
    { programs: ["deno"], usual: join(system, "deno"), variables: ["DENO_DIR"] },
    { programs: ["npm"], usual: join(home, ".npm"), variables: ["npm_config_cache", "NPM_CONFIG_CACHE"] },
    { programs: ["yarn"], usual: join(home, ".yarn/berry"), variables: ["YARN_GLOBAL_FOLDER"] },
    { programs: ["bun"], usual: join(home, ".bun/install/cache"), variables: ["BUN_INSTALL_CACHE_DIR"] },
    { programs: ["uv"], usual: join(xdg.XDG_CACHE_HOME, "uv"), variables: ["UV_CACHE_DIR"] },
    { programs: ["ccache"], usual: join(system, "ccache"), variables: ["CCACHE_DIR"] },
    { programs: go, usual: join(system, "go-build"), variables: ["GOCACHE"] },
    { programs: go, usual: join(home, "go"), variables: ["GOPATH"], folders: ["pkg"] },
    { programs: [], usual: join(home, "go/pkg/mod"), variables: ["GOMODCACHE"] },
    {
      programs: ["cargo"],
      usual: join(home, ".cargo"),
      variables: ["CARGO_HOME"],
      folders: ["registry", "git"],
      files: [".package-cache", ".package-cache-mutate"],
    },
    // Cabal goes by XDG only where ~/.cabal is missing, so that one is never made up.
    { programs: [], usual: join(home, ".cabal"), variables: ["CABAL_DIR"], folders: ["packages", "store", "logs"] },
    { programs: cabal, usual: join(xdg.XDG_CACHE_HOME, "cabal") },
    { programs: cabal, usual: join(xdg.XDG_STATE_HOME, "cabal") },
    { programs: java, usual: join(home, ".m2"), variables: ["MAVEN_USER_HOME"], folders: ["repository", "wrapper"] },
    {
      programs: java,
      usual: join(home, ".gradle"),
      variables: ["GRADLE_USER_HOME"],
      folders: ["caches", "wrapper", "native", "jdks", "workers", "notifications", ".tmp"],
    },
  ];
}
