import type { Delivery } from "../delivery/delivery.ts";
import { type NewsOptions, news } from "../delivery/news.ts";
import type { Session } from "../sessions/session.ts";
import { askFeatures } from "./features.ts";

/** Has the features post what they have to tell a session as things stand, for its next delivery. */
export function noteNews(session: Session): void {
  askFeatures(session.project, (feature) => feature.beforeNews?.(session));
}

/** What is due to a session now: the features' notes, and new insights. */
export function deliver(session: Session, options?: NewsOptions): Delivery {
  noteNews(session);
  return news(session, options);
}

/** The same for a session without hooks, whose calls are all that Khala sees of it. */
export function deliverToVisitor(session: Session, options?: NewsOptions): Delivery {
  askFeatures(session.project, (feature) => feature.onVisit?.(session));
  return deliver(session, options);
}
