/** One line of `khala doctor`. */
export interface Check {
  /** `warn` is for what limits Khala without breaking it. Only `fail` makes the command fail. */
  readonly status: "ok" | "warn" | "fail";
  readonly message: string;
  /** How to mend it. */
  readonly fix?: string | undefined;
}
