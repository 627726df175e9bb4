interface Waiter {
  /** Asked when its turn comes, since a command may be found to collide while a role waits. */
  alone: () => boolean;
  enter: (ticket: Ticket) => void;
}

interface Ticket {
  alone: boolean;
  overlapped: boolean;
}

/** Lets roles run together, or one of them alone, in the order in which they came. */
export class Gate {
  readonly #inside = new Set<Ticket>();
  readonly #waiting: Waiter[] = [];

  /** `overlapped` says whether any other role ran meanwhile. */
  async pass<T>(alone: () => boolean, work: () => Promise<T>): Promise<{ value: T; overlapped: boolean }> {
    const ticket = await new Promise<Ticket>((enter) => {
      this.#waiting.push({ alone, enter });
      this.#admit();
    });
    try {
      return { value: await work(), overlapped: ticket.overlapped };
    } finally {
      this.#inside.delete(ticket);
      this.#admit();
    }
  }

  #admit(): void {
    while (this.#waiting.length > 0) {
      const ticket = { alone: this.#waiting[0].alone(), overlapped: this.#inside.size > 0 };
      if (ticket.overlapped && (ticket.alone || this.#inside.values().some(({ alone }) => alone))) return;
      for (const other of this.#inside) other.overlapped = true;
      this.#inside.add(ticket);
      this.#waiting.shift()!.enter(ticket);
    }
  }
}
