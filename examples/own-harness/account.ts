// The code under test.

export function canWithdraw(balance: number, amount: number): boolean {
  return amount <= balance;
}

/** Hides all but the last four digits. */
export function maskCard(card: string): string {
  return card.slice(-4).padStart(card.length, "*");
}
