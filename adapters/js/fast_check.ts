// Replays a fast-check failure in unmodified tests, under any JavaScript framework.
//
// Recording needs nothing from an adapter: Heni reads the seed, the path and the counterexample from the declared
// test's error (`src/suites/js/fast_check.ts`). To replay, when `request.replay?.token` is set, an adapter either loads
// `fast_check_preload.js` where the tests run, or calls `replayFastCheck` with the global that they see.
//
// Only the seed is handed over. It leads to the same failure and the same shrinks, so the path that comes back is
// found anew and cannot be an echo of the token; and unlike a path, a seed suits the test's other properties too.
import type { RunRequest } from "./protocol.ts";

const TOKEN = /^seed=(-?\d+) path=\d+(:\d+)*$/;
const FAST_CHECK_FRAME = /\/fast-check(\/|\.js)/;

/**
 * Makes the token's seed the default of every property that runs under `global`. An invalid token does nothing, and
 * so cannot come back.
 *
 * `configureGlobal` would not do: each copy of fast-check (ESM, CommonJS, one for each module registry) has settings of
 * its own, which the tests may replace. But all copies read `seed` from a plain object, so they inherit this one.
 */
export function replayFastCheck(
  global: Pick<typeof globalThis, "Object">,
  { replay }: Pick<RunRequest, "replay">,
): void {
  const seed = TOKEN.exec(replay?.token ?? "")?.[1];
  if (seed === undefined) return;
  Object.defineProperty(global.Object.prototype, "seed", {
    configurable: true,
    get() {
      const caller = new Error().stack?.split("\n")[2] ?? "";
      return FAST_CHECK_FRAME.test(caller) ? Number(seed) : undefined;
    },
    set(value) {
      Object.defineProperty(this, "seed", { value, configurable: true, enumerable: true, writable: true });
    },
  });
}
