import { Board } from "../../../model/board/board.ts";
import { planOps } from "../../../model/board/engine.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card } from "../../../model/board/types.ts";
import { type Failure, Refusal } from "../../../model/errors.ts";
import { browserSignal } from "../../../model/signal.ts";
import type { ConnectionStatus, Transport } from "../../connection/transport.ts";
import { Scene } from "../scene/scene.ts";
import { BoardSession } from "../sync/session.ts";

const PATH = "b.canvas";

export const card = (id: string, text = id, x = 0): Card => ({
  id,
  type: "text",
  text,
  x,
  y: 0,
  width: 100,
  height: 50,
});

/** One board behind the wire's promises: changes in order, and one write for each `callId`. */
export class WiredBoard {
  readonly board: Board;
  readonly tabs: Tab[] = [];
  /** While set, every write fails with it. */
  fault?: Refusal;
  version = 0;
  readonly #answers = new Map<string, { version: string }>();

  constructor(cards: Card[]) {
    this.board = new Board({ cards, edges: [] });
  }

  edit(ops: BoardOp[], callId = crypto.randomUUID() as string): { version: string } {
    const known = this.#answers.get(callId);
    if (known) return known;
    if (this.fault) throw this.fault;
    const { change } = planOps(this.board, ops);
    this.board.apply(change);
    const before = String(this.version);
    if (change.length > 0) this.version++;
    const event = { path: PATH, before, after: String(this.version), board: change, callId, by: {} };
    for (const tab of change.length > 0 ? this.tabs : []) tab.tell(event);
    this.#answers.set(callId, { version: event.after });
    return { version: event.after };
  }

  /** Delivers everything, both ways, until nothing is left. */
  async settle(): Promise<void> {
    for (const tab of this.tabs) void tab.session.saved();
    for (let isBusy = true; isBusy; ) {
      isBusy = false;
      for (const tab of this.tabs) isBusy = (await tab.deliverUp()) || (await tab.deliverDown()) || isBusy;
    }
  }
}

/** A session whose messages wait, each way, until the test delivers them. A later one on `transport` takes its events. */
export class Tab {
  readonly scene = new Scene();
  readonly session: BoardSession;
  readonly transport: Transport;
  readonly notices: string[] = [];
  stuck?: Failure;
  hasUnsent = false;
  /** The card that has the caret. */
  writingIn?: string;
  readonly #daemon: WiredBoard;
  readonly #unanswered = new Set<() => void>();
  #up: (() => void)[] = [];
  #down: (() => void)[] = [];
  #isSubscribed = false;
  #onChanged: (event: unknown) => void = () => {};
  readonly #status = browserSignal<[ConnectionStatus]>();

  constructor(daemon: WiredBoard) {
    this.#daemon = daemon;
    daemon.tabs.push(this);
    const transport = {
      request: (method: string, params: { ops: BoardOp[]; callId: string }) => this.#request(method, params),
      on: (name: string, listener: (event: unknown) => void) => {
        if (name === "document.changed") this.#onChanged = listener;
      },
      status: () => "online",
      onStatus: (listener: (status: ConnectionStatus) => void) => this.#status.on(listener),
    };
    this.transport = transport as unknown as Transport;
    this.session = new BoardSession(PATH, this.scene, this.transport, {
      status() {},
      arrived() {},
      corrected() {},
      unsent: (hasUnsent) => Object.assign(this, { hasUnsent }),
      stuck: (stuck) => Object.assign(this, { stuck }),
      notice: (message) => this.notices.push(message),
      writingIn: () => this.writingIn,
      writeOn: (writingIn) => Object.assign(this, { writingIn }),
    });
  }

  type(id: string, edit: (text: string) => string): void {
    const base = this.scene.board.cards.get(id);
    if (base) this.session.type(base, edit(base.text ?? ""));
  }

  tell(event: unknown): void {
    if (this.#isSubscribed) this.#down.push(() => this.#onChanged(event));
  }

  deliverUp = (): Promise<boolean> => this.#deliver(this.#up);
  deliverDown = (): Promise<boolean> => this.#deliver(this.#down);

  /** Loses all that is under way, and sends again what had no answer. */
  reconnect(): void {
    this.#isSubscribed = false;
    this.#down = [];
    this.#up = [...this.#unanswered];
    this.#status.emit("offline");
    this.#status.emit("online");
  }

  async #deliver(queue: (() => void)[]): Promise<boolean> {
    const next = queue.shift();
    next?.();
    await new Promise(setImmediate);
    return next !== undefined;
  }

  #request(method: string, params: { ops: BoardOp[]; callId: string }): Promise<unknown> {
    const sent = structuredClone(params);
    return new Promise((resolve, reject) => {
      const answerWith = (settle: () => void) => this.#down.push(() => this.#unanswered.delete(serve) && settle());
      const serve = () => {
        try {
          const result = this.#serve(method, sent);
          answerWith(() => resolve(result));
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          answerWith(() => reject(error));
        }
      };
      this.#unanswered.add(serve);
      this.#up.push(serve);
    });
  }

  #serve(method: string, { ops, callId }: { ops: BoardOp[]; callId: string }): unknown {
    const { board, version } = this.#daemon;
    if (method === "board.edit") return this.#daemon.edit(ops, callId);
    this.#isSubscribed = true;
    return { kind: "board", path: PATH, version: String(version), board: board.toData(), writable: true, problems: [] };
  }
}
