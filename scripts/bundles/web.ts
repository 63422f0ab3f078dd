import type { RolldownOptions } from "rolldown";

export const webBundles: RolldownOptions[] = [];
