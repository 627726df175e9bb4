// A virtual environment names the checkout by absolute path, so a workspace that merely linked to it would test the
// original source. Each workspace gets a mirror instead: shared packages, private pointers.
import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Link } from "./files.ts";
import { type Relocate, relocatePointer, relocateScript } from "./python_paths.ts";

/** The directories that lead to scripts and installed packages. Whatever else an environment holds is linked whole. */
const MIRRORED = /^(bin|lib(64)?(\/(python|pypy)[^/]*(\/site-packages)?)?)$/;

/**
 * Builds at `destination` an environment that shares the packages of `environment` through links, but whose scripts
 * and editable installs point where `relocate` says.
 */
export async function mirrorEnvironment(
  environment: string,
  destination: string,
  relocate: Relocate,
  link: (links: Link[]) => Promise<void>,
): Promise<void> {
  const source = fs.realpathSync(environment);
  const move = throughLinks((path) => within(source, path, destination) ?? relocate(path));
  const links: Link[] = [];

  const mirror = (directory: string, copies: (name: string) => Copier | undefined) => {
    fs.mkdirSync(join(destination, directory), { recursive: true });
    for (const entry of fs.readdirSync(join(source, directory), { withFileTypes: true })) {
      const name = join(directory, entry.name);
      const [from, path] = [join(source, name), join(destination, name)];
      if (entry.name === "__pycache__") continue;
      if (entry.isSymbolicLink()) {
        const target = resolve(dirname(from), fs.readlinkSync(from));
        // The base interpreter may be installed inside the checkout, and must stay beside its own library.
        const isInterpreter = directory === "bin" && /^(python|pypy)/.test(entry.name);
        links.push({ path, target: (isInterpreter ? within(source, target, destination) : move(target)) ?? target });
      } else if (entry.isDirectory() && MIRRORED.test(name)) {
        mirror(name, copiersFor(name));
      } else if (entry.isDirectory() && (directory.includes(".dist-info") || isEditableRecord(from))) {
        // An installer that renews this install must not delete the original's record through a link.
        mirror(name, () => readBytes);
      } else {
        const content = entry.isFile() ? copies(entry.name)?.(from) : undefined;
        if (content === undefined) links.push({ path, target: from });
        else fs.writeFileSync(path, content, { mode: fs.statSync(from).mode });
      }
    }
  };

  const copiersFor = (directory: string): (name: string) => Copier | undefined => {
    if (directory === "bin") return (name) => (path) => copyScript(path, name, move);
    if (basename(directory) !== "site-packages") return () => undefined;
    const pointers = new Set(pointerFiles(join(source, directory)));
    return (name) => pointers.has(name) ? (path) => relocatePointer(path, readText(path), move) : undefined;
  };

  mirror("", (name) => name === "pyvenv.cfg" ? readBytes : undefined);
  await link(links);
}

/** Whether `environment` has an editable install of something in `root`. */
export function pointsInto(environment: string, root: string): boolean {
  const [source, checkout] = [fs.realpathSync(environment), fs.realpathSync(root)];
  let found = false;
  const notice = throughLinks((path) => {
    if (within(source, path, source) !== undefined) return path;
    found ||= within(checkout, path, checkout) !== undefined;
    return undefined;
  });
  for (const packages of fs.globSync("lib*/{python,pypy}*/site-packages", { cwd: source })) {
    const directory = join(source, packages);
    for (const name of pointerFiles(directory)) {
      relocatePointer(join(directory, name), readText(join(directory, name)), notice);
    }
    for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
      if (entry.isSymbolicLink()) notice(resolve(directory, fs.readlinkSync(join(directory, entry.name))));
    }
  }
  return found;
}

/** Gives a file's private content, or `undefined` if it can be shared. */
type Copier = (path: string) => string | Uint8Array | undefined;

const readBytes = (path: string) => fs.readFileSync(path);
const readText = (path: string) => fs.readFileSync(path, "utf8");

/** The place of `path` under `replacement`, if it is under `directory`. */
function within(directory: string, path: string, replacement: string): string | undefined {
  const rest = relative(directory, path);
  return rest.split(sep)[0] === ".." || isAbsolute(rest) ? undefined : join(replacement, rest);
}

/** An installer records paths as the user spelled them, which may be through a link to the checkout. */
function throughLinks(relocate: Relocate): Relocate {
  return (path) => {
    const direct = relocate(resolve(path));
    if (direct !== undefined || !isVisible(dirname(path))) return direct;
    // An interpreter is itself a link out of its environment, so the last name is followed only as a last resort.
    return relocate(join(fs.realpathSync(dirname(path)), basename(path))) ??
      (isVisible(path) ? relocate(fs.realpathSync(path)) : undefined);
  };
}

function isVisible(path: string): boolean {
  return Deno.permissions.querySync({ name: "read", path }).state === "granted" && fs.existsSync(path);
}

/** The files of `site-packages` that can send an import elsewhere: path files, egg links and the finders they start. */
function pointerFiles(directory: string): string[] {
  const names = fs.readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isFile())
    .map((entry) => entry.name);
  const startup = names.filter((name) => name.endsWith(".pth")).map((name) => readText(join(directory, name)));
  const started = new Set(startup.join("\n").match(/^import\s.*/gm)?.join(" ").match(/[\p{L}\p{N}_]+/gu));
  return names.filter((name) =>
    /\.(pth|egg-link)$/.test(name) || name.endsWith(".py") && started.has(name.slice(0, -3))
  );
}

function isEditableRecord(directory: string): boolean {
  const record = join(directory, "direct_url.json");
  return directory.endsWith(".dist-info") && fs.existsSync(record) && /"editable":\s*true/.test(readText(record));
}

/** Scripts are copied even when they name no path: some find their environment from their own real path. */
function copyScript(path: string, name: string, relocate: Relocate): string | Uint8Array | undefined {
  using file = Deno.openSync(path);
  const start = new Uint8Array(2);
  file.readSync(start);
  if (String.fromCharCode(...start) !== "#!" && !name.startsWith("activate")) return undefined;
  const bytes = fs.readFileSync(path);
  // A script may carry a binary payload, such as a zip archive.
  return isUtf8(bytes) ? relocateScript(bytes.toString(), relocate) : bytes;
}
