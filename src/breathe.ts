import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH_MS = 50;
let lastBreath = 0;

/** For a long loop that waits for nothing: now and then it lets the process hear a signal. Throws once stopped. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  if (performance.now() - lastBreath > LONGEST_STRETCH_MS) {
    await setImmediate();
    lastBreath = performance.now();
  }
  signal?.throwIfAborted();
}

/** Waits for `work`, but once the run is stopped for no more than `graceMs`. False if it gave up. */
export async function unlessStopped(work: Promise<unknown>, signal?: AbortSignal, graceMs = 0): Promise<boolean> {
  const { promise: givenUp, resolve } = Promise.withResolvers<false>();
  let timer;
  const stop = () => void (timer = setTimeout(resolve, graceMs, false));
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  try {
    return await Promise.race([work.then(() => true), givenUp]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}
