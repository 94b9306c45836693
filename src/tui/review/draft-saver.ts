import type { Comment, DraftEdit } from '../../api/review.ts';
import { messageOf } from '../../support/errors.ts';
import type { Ui } from '../ui.ts';

const RETRY_MS = 1000;

/** Sends each edit of a review to the server at once, since the link may drop at any key. It tries until that works. */
export class DraftSaver {
  /** Why something is not saved yet, while that is so. */
  trouble: string | null = null;
  readonly #ui: Ui;
  readonly #ticket: string;
  #comments = new Map<string, Comment>();
  #seen = new Map<string, string | null>();
  #reviewed: DraftEdit['reviewed'];
  #sending: Promise<void> | null = null;

  constructor(ui: Ui, ticket: string) {
    this.#ui = ui;
    this.#ticket = ticket;
  }

  /** Resolves once the server has it all, or has failed to take it. */
  save({ comments = [], seen = [], reviewed }: DraftEdit): Promise<void> {
    for (const comment of comments) this.#comments.set(comment.id, comment);
    for (const [path, version] of seen) this.#seen.set(path, version);
    this.#reviewed = reviewed ?? this.#reviewed;
    this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
    });
    return this.#sending;
  }

  async #send(): Promise<void> {
    while (this.#comments.size > 0 || this.#seen.size > 0 || this.#reviewed) {
      const [comments, seen, reviewed] = [this.#comments, this.#seen, this.#reviewed];
      [this.#comments, this.#seen, this.#reviewed] = [new Map(), new Map(), undefined];
      const edit = { comments: [...comments.values()], seen: [...seen], reviewed };
      const trouble = await this.#ui
        .command('review-edit', { ticket: this.#ticket, ...edit })
        .then(() => null, messageOf);
      const changed = trouble !== this.trouble;
      this.trouble = trouble;
      if (changed) this.#ui.store.setState({});
      if (trouble === null) continue;
      // What was typed meanwhile is newer.
      this.#comments = new Map([...comments, ...this.#comments]);
      this.#seen = new Map([...seen, ...this.#seen]);
      this.#reviewed ??= reviewed;
      setTimeout(() => void this.save({}), RETRY_MS);
      return;
    }
  }
}
