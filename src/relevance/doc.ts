/** What the ranker reads of an insight. */
export interface Doc {
  readonly title: string;
  readonly body: string;
  readonly paths: readonly string[];
}
