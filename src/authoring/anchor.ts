// The least text that pins an edit to its place, and that a reader can still place.

export interface Replacement {
  old: string;
  new: string;
}

/** Words, runs of an operator's characters, and single other marks. An anchor starts and ends with a whole one. */
const TOKEN = /[\p{L}\p{N}\p{M}_$]+|[-+*/%<>=!&|^~?]+|\S/gu;
const WORD = /[\p{L}\p{N}_$]+/gu;
const LEAST_WORDS = 2;
/** An anchor on one line is preferred to one that is this much shorter and takes two. */
const LINE_COST = 30;
/** Up to this many tokens before the change are each tried; further back, their number doubles. */
const STEPS = 12;

/** Replaces `text.slice(start, end)` by `fresh`, with an anchor that occurs once. `text` is not empty. */
export function anchorFor(text: string, start: number, end: number, fresh: string): Replacement {
  const old = text.slice(start, end);
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, fresh.length);
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [from, to] = [start + head, end - tail];

  // Where the anchor may start and end, nearest first.
  const tokens = [...text.matchAll(TOKEN)].map(({ index, 0: token }) => [index, index + token.length]);
  const starts = [0, ...tokens.map(([first]) => first).filter((at) => at > 0 && at <= from)].reverse();
  const ends = [...tokens.map(([, last]) => last).filter((at) => at >= to && at < text.length), text.length];
  const cut = (left: number, right: number) => text.slice(starts[left], ends[right]);

  let [left, right] = [0, 0];
  const words = () => cut(left, right).match(WORD)?.length ?? 0;
  const canGoLeft = () => left + 1 < starts.length && !text.slice(starts[left + 1], starts[left]).includes("\n");
  const canGoRight = () => right + 1 < ends.length && !text.slice(ends[right], ends[right + 1]).includes("\n");
  // An operator reads best between its operands, and a lone word after the one before it.
  while (words() === 0 && canGoLeft()) left++;
  const isLone = /^[\p{L}\p{N}_$]+$/u.test(cut(left, right));
  while (isLone && words() < LEAST_WORDS && canGoLeft()) left++;
  while (words() < LEAST_WORDS && canGoRight()) right++;
  while (words() < LEAST_WORDS && canGoLeft()) left++;

  const isUnique = (anchor: string) => anchor !== "" && text.indexOf(anchor) === text.lastIndexOf(anchor);
  const cost = (anchor: string) => anchor.length + LINE_COST * (anchor.split("\n").length - 1);
  let best = [starts.length - 1, ends.length - 1];
  for (let step = 0; left + step < starts.length; step += step < STEPS ? 1 : step) {
    const at = left + step;
    if (cost(cut(at, right)) >= cost(cut(best[0], best[1]))) break;
    let [low, high] = [right, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isUnique(cut(at, middle))) high = middle;
      else low = middle + 1;
    }
    if (isUnique(cut(at, low)) && cost(cut(at, low)) < cost(cut(best[0], best[1]))) best = [at, low];
  }
  const [first, last] = [starts[best[0]], ends[best[1]]];
  return {
    old: text.slice(first, last),
    new: text.slice(first, from) + fresh.slice(head, fresh.length - tail) + text.slice(to, last),
  };
}
