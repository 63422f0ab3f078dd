// What the mod and `khala hook claude` say to each other.

/** The events that the mod sends in place of a hook's. */
export const PREFLIGHT = "Preflight";
export const LOADED = "Loaded";
export const GLANCE = "Glance";
export const REWOUND = "Rewound";
export const INTERRUPTED = "Interrupted";
export const MOD_FAILED = "ModFailed";

/** What the mod should draw, and the files whose change may alter that. */
export interface Glance {
  readonly status?: string | undefined;
  readonly notice?: string | undefined;
  readonly watch?: readonly string[];
}

/** Why a session has no server. */
export type Outage = "strict" | "policy" | "disabled" | "failed";
