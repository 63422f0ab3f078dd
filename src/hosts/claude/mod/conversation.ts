import { receiptsIn } from "../../../format/receipt.ts";
import { type Engine, report, runHook } from "./engine.ts";
import { INTERRUPTED, LOADED, REWOUND } from "./messages.ts";

// What happens to a conversation without any hook firing. The reports go out one at a time and a prompt waits for them,
// so that none arrives after a later turn has begun.

let lastMessage: string | undefined;
let following: Promise<unknown> = Promise.resolve();

export function followRewinds($: Engine): Promise<unknown> {
  following = following.then(() => noticeRewind($)).catch((error) => report($, error));
  return following;
}

export function reportInterruption($: Engine): void {
  following = following.then(() => runHook($, { hook_event_name: INTERRUPTED })).catch((error) => report($, error));
}

/** The transcript shows a rewind only after the next prompt. Here a known message is gone. */
async function noticeRewind($: Engine): Promise<void> {
  const later = await $.session.messages(lastMessage ? { after: lastMessage } : { last: 1 });
  if (Array.isArray(later)) {
    lastMessage = later.at(-1)?.uuid ?? lastMessage;
    return;
  }
  lastMessage = undefined;
  await runHook($, { hook_event_name: REWOUND, receipts: await receiptsHeld($) });
}

/** A fork has no transcript until after its first prompt, so only the mod can say in time whose deliveries it holds. */
export async function reportLoaded($: Engine): Promise<void> {
  const receipts = await receiptsHeld($);
  if (receipts.length > 0) await runHook($, { hook_event_name: LOADED, receipts });
}

async function receiptsHeld($: Engine): Promise<string[]> {
  return receiptsIn(JSON.stringify(await $.session.messages({ as: "api" })));
}
