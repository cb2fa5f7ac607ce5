import type { DocumentPath } from "../model/document.ts";
import type { Host } from "../tools/dispatch.ts";
import type { Gate } from "./http/gate.ts";
import { openBrowser } from "./open-browser.ts";

/** The app's addresses, and the way to put one before the person. */
export class BrowserHost implements Host {
  private readonly gate: Gate;
  private readonly port: () => number;

  constructor(gate: Gate, port: () => number) {
    this.gate = gate;
    this.port = port;
  }

  plainUrl(path?: DocumentPath): string {
    return `http://127.0.0.1:${this.port()}/${path ? `?doc=${encodeURIComponent(path)}` : ""}`;
  }

  signInUrl(path?: DocumentPath): string {
    return `${this.plainUrl(path)}#ticket=${this.gate.issueTicket()}`;
  }

  async showInBrowser(path: DocumentPath | undefined, { mayCarryTicket }: { mayCarryTicket: boolean }) {
    const opened = await openBrowser(this.signInUrl(path));
    return { opened, url: !opened && mayCarryTicket ? this.signInUrl(path) : this.plainUrl(path) };
  }
}
