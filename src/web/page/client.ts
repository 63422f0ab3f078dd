/** Moves the token from the link into this tab's storage, so that it shows in neither the address bar nor a bookmark. */
function takeToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  sessionStorage.setItem("token", encodeURIComponent(token));
  history.replaceState(null, "", "/");
  return true;
}

takeToken();
// A new link that is pasted into this tab differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => takeToken() && location.reload());

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token") || "none"}` };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).error);
  return response;
}

export function withQuery(path: string, query: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}
