// A test harness with no framework: two examples and a seeded property.
import { beginEvidence, currentAttempt, testId } from "@heni/cli/harness";
import { canWithdraw, maskCard } from "./account.ts";

const attempt = currentAttempt();
const PROPERTY = testId("card", "shows four digits");
const GENERATOR = "cards/1";

const tests: Record<string, () => boolean> = {
  [testId("withdrawal", "may empty the account")]: () => canWithdraw(5, 5),
  [testId("withdrawal", "may not overdraw")]: () => !canWithdraw(5, 6),
  [PROPERTY]: showsFourDigits,
};

const selectedIds = Object.keys(tests).filter((id) => id.includes(attempt?.selector ?? ""));
const evidence = beginEvidence({ producerVersion: "own-harness/1", selectedIds });
for (const id of selectedIds) {
  const outcome = tests[id]() ? "passed" : "failed";
  console.log(`${id}: ${outcome}`);
  evidence.outcome(id, outcome);
  if (outcome === "failed") Deno.exitCode = 1;
}
evidence.complete();

function showsFourDigits(): boolean {
  const randomSeed = () => String(Math.floor(Math.random() * 1e9));
  for (const token of attempt?.replay ? [attempt.replay.token] : Array.from({ length: 100 }, randomSeed)) {
    const card = token.padStart(16, "4");
    if (maskCard(card) === "*".repeat(12) + card.slice(12)) continue;
    const shown = `a card of ${card.length} digits`;
    evidence.replay({ token, generator: GENERATOR, failures: [PROPERTY], counterexample: [shown] });
    return false;
  }
  return true;
}
