/** What the ranker reads of an insight. */
export interface Doc {
  readonly title: string;
  readonly body: string;
  /** All that it is about, those that its text names included. */
  readonly paths: readonly string[];
  /** The paths that were given apart from the text. With these, a search has no need to work out `paths`. */
  readonly givenPaths?: readonly string[];
  /** In ms, if it is known. */
  readonly writtenAt?: number | undefined;
  /** False only if neither its text nor a given path matches. A scan then passes over it. */
  mayMatch?(pattern: RegExp): boolean;
}
