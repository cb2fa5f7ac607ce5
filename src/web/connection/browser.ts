import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { Channel, type LineEvents } from "./channel.ts";
import { type Transport, trackUnsent, untilOnline } from "./transport.ts";

const TOKEN_KEY = "onlythis.token";

const storedToken = (): string | null => localStorage.getItem(TOKEN_KEY);

const authorization = () => ({ Authorization: `Bearer ${storedToken()}` });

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
async function signIn(): Promise<string | null> {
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
function onNewCredentials(listener: () => void): void {
  window.addEventListener("storage", (event) => event.key === TOKEN_KEY && listener());
  window.addEventListener("hashchange", () => {
    takeTicket();
    listener();
  });
}

async function dial({ opened, received, closed }: LineEvents): Promise<void> {
  try {
    const token = await signIn();
    if (token === null) return closed("signed-out");
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/socket`, ["onlythis", token]);
    socket.addEventListener("open", () => opened(socket));
    socket.addEventListener("message", (event) => received(event.data));
    socket.addEventListener("close", () => closed("offline"));
  } catch {
    closed("offline");
  }
}

/** A dropped folder comes as a file, which fails only once it is read. */
async function refuseUnreadable(file: Blob, name: string): Promise<void> {
  const reader = file.stream().getReader();
  try {
    await reader.read();
    await reader.cancel();
  } catch {
    throw new Refusal("INVALID", `${name} is a folder, or a file that cannot be read.`, "Add the files themselves.");
  }
}

async function upload(file: Blob, name: string, forDocument: DocumentPath): ReturnType<Transport["upload"]> {
  const key = crypto.randomUUID();
  trackUnsent(key, true);
  try {
    await untilOnline();
    const url = `/api/attachments?${new URLSearchParams({ for: forDocument, name })}`;
    const answer = await fetch(url, { method: "POST", headers: authorization(), body: file }).catch(async () => {
      await refuseUnreadable(file, name);
      throw new Refusal("SAVE_FAILED", `The connection broke while ${name} was being saved.`, "Add it again.");
    });
    const body = await answer.json();
    if (!answer.ok) throw Refusal.from(body);
    return body;
  } finally {
    trackUnsent(key, false);
  }
}

/** The app's transport: one socket to the daemon that served it. */
export function connectToDaemon(): Transport {
  const channel = new Channel(dial, (unsent) => trackUnsent("requests", unsent));
  channel.connect();
  onNewCredentials(channel.connect);
  // Browsers slow a hidden tab's timers to one a minute.
  window.addEventListener("focus", channel.connect);
  return Object.assign(channel, { upload });
}
