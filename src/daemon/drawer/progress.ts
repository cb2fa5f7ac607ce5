import type { ReceiptId } from "../../model/receipt.ts";
import type { Chat, Setback } from "./chat.ts";

const unsent = ({ setback }: { setback: Setback }): Setback =>
  setback.state === "unfinished" ? setback : { ...setback, state: "unsent" };

/** How far the model has got with a run's messages. It is kept in the chat's record, so that it outlives a crash. */
export class Progress<Message extends { setback: Setback }> {
  /** Delivered, but not yet taken up by the model. */
  readonly unanswered: Message[] = [];
  /** Sent meanwhile. They join the run after its current turn, or else start the next. */
  readonly waiting: Message[] = [];
  readonly #chat: Chat;
  readonly #after: ReceiptId;
  /** The entry of the last message that the model has begun on. */
  #begun?: number;

  /** `after` is the last receipt before the run. */
  constructor(chat: Chat, after: ReceiptId) {
    this.#chat = chat;
    this.#after = after;
  }

  deliver(message: Message): void {
    this.unanswered.push(message);
    this.save();
  }

  hold(messages: Message[]): void {
    this.waiting.push(...messages);
    this.save();
  }

  /** Gives what becomes of them. */
  dropWaiting(): Setback[] {
    const setbacks = this.waiting.splice(0).map(unsent);
    this.save();
    return setbacks;
  }

  takeUp(): void {
    if (this.unanswered.length === 0) return;
    this.#begun = this.unanswered.splice(0).at(-1)?.setback.entry;
    this.save();
  }

  /** What an end at this point makes of the messages. One that the person stops has got as far as they want. */
  setbacks(hasFailed: boolean): Setback[] {
    const unanswered = this.unanswered.map(({ setback }) => setback);
    if (this.#begun === undefined || !hasFailed) return unanswered;
    return [{ entry: this.#begun, state: "unfinished" }, ...unanswered];
  }

  save(): void {
    this.#chat.noteRun({ after: this.#after, setbacks: [...this.setbacks(true), ...this.waiting.map(unsent)] });
  }
}
