import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { secureHeaders } from "hono/secure-headers";

const NONE = ["'none'"];
const SELF = ["'self'"];

/** The page may load and reach nothing but this server, and the browser refuses to turn any string into HTML. */
export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/** Any port will do, so that a tunnel may forward from another one. A rebound DNS name is what this stops. */
const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

export const ownOriginOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
  const { host = "", origin } = c.env.incoming.headers;
  if (!LOOPBACK.test(host)) {
    return c.json({ error: `The host "${host}" is refused. Open the link that khala ui printed.` }, 403);
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return c.json({ error: `The origin "${origin}" is refused. Only the dashboard's own page may call it.` }, 403);
  }
  c.header("Cache-Control", "no-store");
  return next();
};

export function tokenOnly(token: string): MiddlewareHandler {
  const refusal = {
    message: { error: "The token is missing or wrong. Use the one in the link that khala ui printed." },
  };
  return bearerAuth({
    token,
    noAuthenticationHeader: refusal,
    invalidAuthenticationHeader: refusal,
    invalidToken: refusal,
  });
}
