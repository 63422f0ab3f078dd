import { join } from "node:path";
import { Journal, type StateKind } from "../../sessions/journal.ts";
import type { Project } from "../../store/project.ts";

/** An edit that a worker made in a checkout other than its own, and that is still uncommitted there. */
export interface EditElsewhere {
  readonly checkoutId: string;
  readonly path: string;
  readonly author: string;
  readonly at: number;
}

type Change = { readonly made?: readonly EditElsewhere[]; readonly closed?: readonly EditElsewhere[] };

const KIND: StateKind<Map<string, EditElsewhere>, Change> = {
  name: "edits-elsewhere",
  initial: () => new Map(),
  apply(edits, { made = [], closed = [] }) {
    const keyOf = ({ checkoutId, path, author }: EditElsewhere): string => `${checkoutId}\0${path}\0${author}`;
    for (const edit of made) edits.set(keyOf(edit), edit);
    // The file may have been edited again while the check ran.
    for (const edit of closed) if (edits.get(keyOf(edit))?.at === edit.at) edits.delete(keyOf(edit));
  },
};

/** These are rare, so the project has one list of them, which costs one `stat` to consult. */
export class EditsElsewhere {
  readonly #journal: Journal<Map<string, EditElsewhere>, Change>;

  constructor({ place }: Project) {
    this.#journal = new Journal(join(place.state, `${KIND.name}.jsonl`), KIND, place);
  }

  all(): EditElsewhere[] {
    return [...this.#journal.read().values()];
  }

  in(checkoutId: string): EditElsewhere[] {
    return this.all().filter((edit) => edit.checkoutId === checkoutId);
  }

  add(made: readonly EditElsewhere[]): void {
    this.#journal.add({ made });
  }

  close(closed: readonly EditElsewhere[]): void {
    if (closed.length > 0) this.#journal.add({ closed });
  }
}
