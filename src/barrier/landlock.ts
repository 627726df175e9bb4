// Binds this thread, and whatever it starts, to rules. See landlock(7).
import { inspect } from "../file_info.ts";
import { isInside } from "../paths.ts";
import { addressOf, checked, cString, libc, O_PATH } from "./libc.ts";
import type { Rules, Subtrees } from "./rules.ts";

const [CREATE_RULESET, ADD_RULE, RESTRICT_SELF] = [444n, 445n, 446n];
const [ASK_VERSION, PATH_BENEATH] = [1n, 1n];
const SET_NO_NEW_PRIVS = 38;

const [WRITE_FILE, READ_FILE, REFER, TRUNCATE] = [1n << 1n, 1n << 2n, 1n << 13n, 1n << 14n];
/** Removing a file or a directory, and making each kind of entry. */
const CHANGE_DIRECTORY = 0x1ff0n;
/** A rule for a single file may hold no others. */
const FILE_RIGHTS = WRITE_FILE | READ_FILE | TRUNCATE;

export function landlockVersion(): number {
  return checked("Landlock is not available", libc.syscall(CREATE_RULESET, 0n, 0n, ASK_VERSION, 0n));
}

export function restrict(rules: Rules, version: number): void {
  const write = WRITE_FILE | CHANGE_DIRECTORY | (version >= 2 ? REFER : 0n) | (version >= 3 ? TRUNCATE : 0n);
  const handled = addressOf(BigUint64Array.of(write | READ_FILE));
  const ruleset = BigInt(checked("landlock_create_ruleset", libc.syscall(CREATE_RULESET, handled, 8n, 0n, 0n)));
  for (const [subtrees, rights] of [[rules.write, write], [rules.read, READ_FILE]] as const) {
    for (const { path, isDirectory } of grants(subtrees)) {
      const descriptor = libc.open(cString(path), O_PATH);
      // It went this moment, or is out of the user's reach. Nothing is allowed there.
      if (descriptor < 0) continue;
      const rule = addressOf(BigUint64Array.of(isDirectory ? rights : rights & FILE_RIGHTS, BigInt(descriptor)));
      // Likewise where the system takes no rule, as for a namespace that is mounted on a file.
      libc.syscall(ADD_RULE, ruleset, PATH_BENEATH, rule, 0n);
      libc.close(descriptor);
    }
  }
  checked("prctl", libc.prctl(SET_NO_NEW_PRIVS, 1n, 0n, 0n, 0n));
  checked("landlock_restrict_self", libc.syscall(RESTRICT_SELF, ruleset, 0n, 0n, 0n));
}

interface Grant {
  path: string;
  isDirectory: boolean;
}

/** Landlock can only allow, and whole subtrees. One that holds a denied path is allowed child by child. */
function grants(subtrees: Subtrees): Grant[] {
  const denied = Object.keys(subtrees).filter((path) => !subtrees[path]);
  const spread = (grant: Grant): Grant[] => {
    if (!denied.some((each) => isInside(each, grant.path))) return [grant];
    if (denied.includes(grant.path)) return [];
    return unlessForbidden(() => [...Deno.readDirSync(grant.path)]).filter(({ isSymlink }) => !isSymlink)
      .flatMap(({ name, isDirectory }) => spread({ path: `${grant.path.replace(/\/$/, "")}/${name}`, isDirectory }));
  };
  return Object.keys(subtrees).filter((path) => subtrees[path]).flatMap((path) =>
    unlessForbidden(() => {
      const info = inspect(path);
      // A rule for a link would hold for wherever a fault has made it lead.
      return info && !info.isSymlink ? spread({ path, isDirectory: info.isDirectory }) : [];
    })
  );
}

function unlessForbidden<T>(look: () => T[]): T[] {
  try {
    return look();
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}
