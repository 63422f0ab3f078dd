/** What the ranker reads of an insight. */
export interface Doc {
  readonly title: string;
  readonly body: string;
  /** Every path that it is about: those given with it, then those that its text names. */
  readonly paths: readonly string[];
  /** The paths that were given apart from the text. With these, a search has no need to work out `paths`. */
  readonly givenPaths?: readonly string[];
  /** In ms, if it is known. */
  readonly writtenAt?: number | undefined;
  /** A quick test that lets a scan skip the doc. It may be false only if neither its text nor a given path matches. */
  mayMatch?(pattern: RegExp): boolean;
}
