// Preloaded into each command for the screenshot, so that a demo of seconds spreads over the timeline like real work.
const behind = Number(process.env.CLOCK_BEHIND_MS);
const now = Date.now;

globalThis.Date = new Proxy(Date, {
  construct: (Real, args) => new Real(...(args.length > 0 ? args : [now() - behind])),
  get: (Real, key) => (key === "now" ? () => now() - behind : Real[key]),
});
