/** Heni will not start, or go on, with what it was given. The message names the cause and the cure. */
export class Refusal extends Error {
  /** Always `"Refusal"`. */
  override name = "Refusal";
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
