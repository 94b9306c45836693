/** Named queues, each of which runs a limited number of jobs at once, in the order in which they came. */
export class Queues {
  readonly #queues = new Map<string, { running: number; waiting: (() => void)[] }>();

  async run<Result>(name: string, limit: number, job: () => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(name) ?? { running: 0, waiting: [] };
    this.#queues.set(name, queue);
    // A job that ends hands its place straight to the next, so that a newcomer cannot slip in between.
    if (queue.running >= limit) await new Promise<void>((resolve) => queue.waiting.push(resolve));
    else queue.running++;
    try {
      return await job();
    } finally {
      const next = queue.waiting.shift();
      if (next) next();
      else queue.running--;
    }
  }
}
