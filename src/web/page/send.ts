import type { Promotion } from "../../insights/promote/promote.ts";
import type { Insight } from "../../insights/views.ts";
import type { Recorded } from "../../library/writer.ts";
import { Refusal, request } from "./client.ts";
import type { Draft } from "./drafts.ts";
import type { Confirmation } from "./notices.tsx";

const REPEAT = "You have already shared this, so nothing was sent. To send it again, use Replace on that insight.";

async function post<T>(path: string, value: object): Promise<T> {
  return (await request(path, { method: "POST", body: JSON.stringify(value) })).json();
}

function recorded(text: string, { isRepeat, redacted, retracts }: Recorded<Insight>): Confirmation {
  if (isRepeat && !retracts) throw new Refusal(200, REPEAT);
  return { text, warning: redacted.length > 0 ? `A secret was removed (${redacted.join(", ")}).` : undefined };
}

/** Throws a Refusal if nothing was written. */
export async function send({ action, insight, values = {} }: Draft): Promise<Confirmation> {
  const { title, body, paths = "", reason } = values;
  const path = `insights/${encodeURIComponent(insight?.id ?? "")}/${action}`;
  if (action === "retract") return recorded(`Retracted [${insight.id}].`, await post(path, { reason }));
  if (action === "promote") {
    const { file, added, unreadBy } = await post<Promotion>(path, {});
    return {
      text: added.length > 0 ? `Added to ${file}. Commit that file to keep it.` : `${file} already has it.`,
      warning: unreadBy.length > 0 ? `That file is not read by ${unreadBy.join(", ")}.` : undefined,
    };
  }
  // A comma within braces is part of a glob.
  const list = paths.split(/,(?![^{]*})/).flatMap((each) => each.trim() || []);
  const replaces = insight ? [insight.id] : [];
  const shared = await post<Recorded<Insight>>("insights", { title, body, paths: list, replaces });
  return recorded(`${insight ? "Replaced by" : "Announced as"} [${shared.id}].`, shared);
}

/** The server's message in the form's own words, and the field that it is about. */
export function explain(failure: unknown, { action }: Draft): { text: string; field?: string | undefined } {
  if (!(failure instanceof Refusal)) {
    return { text: "The server did not answer. Is khala ui still running? What you typed is kept." };
  }
  const [name, label] = action === "retract" ? ["reason", "Reason"] : ["body", "Details"];
  const text = failure.message
    .replace(/^The body\b/, `The field "${label}"`)
    .replace("the detail to the body", `the rest to "${label}"`);
  return { text, field: text.startsWith("The title") ? "title" : text.startsWith("The field") ? name : undefined };
}
