import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { Channel, type LineEvents } from "./channel.ts";
import { authorization, onNewCredentials, signIn } from "./sign-in.ts";
import { type Transport, trackUnsent, whenOnline } from "./transport.ts";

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

async function upload(file: Blob, name: string, forDocument: DocumentPath): ReturnType<Transport["upload"]> {
  const key = crypto.randomUUID();
  trackUnsent(key, true);
  try {
    const online = Promise.withResolvers<void>();
    const stopWaiting = whenOnline(online.resolve);
    await online.promise;
    stopWaiting();
    const url = `/api/attachments?${new URLSearchParams({ for: forDocument, name })}`;
    const answer = await fetch(url, { method: "POST", headers: authorization(), body: file }).catch(() => {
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
