import type { RolldownOptions } from "rolldown";

export const hostBundles: RolldownOptions[] = [];
