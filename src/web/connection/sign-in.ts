const TOKEN_KEY = "onlythis.token";

const storedToken = (): string | null => localStorage.getItem(TOKEN_KEY);

export const authorization = () => ({ Authorization: `Bearer ${storedToken()}` });

const ticketInUrl = () => new URLSearchParams(location.hash.slice(1)).get("ticket");

let ticket: string | null = null;
let projectId: string | undefined;

/** Takes the ticket out of the address bar, so that it reaches neither a bookmark nor a copied URL. */
function takeTicket(): void {
  if (ticketInUrl() === null) return;
  ticket = ticketInUrl();
  history.replaceState(history.state, "", location.pathname + location.search);
}

async function tradeTicket(): Promise<void> {
  const answer = await fetch("/api/session", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ticket }),
  });
  ticket = null;
  if (answer.ok) localStorage.setItem(TOKEN_KEY, (await answer.json()).token);
}

/** The person's token, or null if this browser is not signed in (A1). It rejects while the daemon is away. */
export async function signIn(): Promise<string | null> {
  takeTicket();
  const health = await (await fetch("/api/health")).json();
  projectId ??= health.projectId;
  // Edits that wait in this tab must never land in another project's files of the same name.
  if (health.projectId !== projectId) throw new Error("Another project's daemon has taken this port.");
  if (ticket) await tradeTicket();
  if (!storedToken()) return null;
  const check = await fetch("/api/session", { headers: authorization() });
  if (check.status === 401) return null;
  if (!check.ok) throw new Error(`The daemon answered ${check.status}.`);
  return storedToken();
}

/** Calls `listener` when another tab signs in, or a sign-in URL is pasted into this one. */
export function onNewCredentials(listener: () => void): void {
  window.addEventListener("storage", (event) => event.key === TOKEN_KEY && listener());
  window.addEventListener("hashchange", () => {
    takeTicket();
    listener();
  });
}
