/** What a host can tell of where a conversation comes from. */
export interface Origin {
  /** The host's ids of conversations that it may come from, the likeliest first. */
  readonly ids: readonly string[];
  /** Those of the deliveries that it holds, oldest first. */
  readonly receipts?: readonly string[];
  /** When it took the place of the earlier conversation, whose process may live on. */
  readonly movedAt?: number;
  /** Its name in the team that the earlier conversation leads. */
  readonly teammate?: string;
}
