const LONGEST_STRETCH_MS = 50;
/** Since when the event loop is not known to have turned. */
let stretchStart: number | undefined;

/** For a long loop that may wait for nothing: now and then it lets the process hear a signal. Throws once stopped. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  if (stretchStart === undefined) {
    stretchStart = performance.now();
    setTimeout(() => stretchStart = undefined, 5);
  } else if (performance.now() - stretchStart > LONGEST_STRETCH_MS) {
    // Deno looks for signals only when it has to wait, which it does not for `setImmediate`.
    await new Promise((wake) => setTimeout(wake, 2));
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
