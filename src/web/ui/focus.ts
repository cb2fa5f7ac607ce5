import { isInPopup, isTextField } from "./commands.ts";

const PATIENCE_MS = 10_000;

/** Text, and the keys that act, in their order. */
export type Typed = (string | KeyboardEvent)[];

/** An unseen field has the focus while it is on its way somewhere. */
let handover:
  | { field: HTMLTextAreaElement; from: Element | null; typed: Typed; answer?: Promise<unknown>; end(): void }
  | undefined;

/** What has the focus, or had it before it was handed on. */
export const focusHolder = (): Element | null =>
  handover?.field === document.activeElement ? handover.from : document.activeElement;

/** A view that has just loaded takes no keys from a field, a dialog or a menu. */
export const isKeyboardInUse = (): boolean => isTextField(document.activeElement) || isInPopup(document.activeElement);

/** Sent to what has been given the focus. A browser then puts an editor's caret at the start of its text. */
export const HANDED_OVER = "handed-over";

function focus(element: HTMLElement): void {
  element.focus({ preventScroll: true });
  element.dispatchEvent(new Event(HANDED_OVER));
  if (element instanceof HTMLInputElement) element.select();
}

/** Keys that act, and so cannot wait as text. */
const isAction = ({ key, shiftKey }: KeyboardEvent) =>
  key === "Enter" ? !shiftKey : ["Escape", "ArrowUp", "ArrowDown"].includes(key);

/** Gives text and keys, in their order, to whatever has the focus by then. */
async function replay(typed: Typed): Promise<void> {
  for (const each of typed) {
    // The editor and Preact first finish with what came before, or their redrawing would wipe this text out.
    await Promise.resolve();
    const target = document.activeElement;
    const send = (name: string, key?: KeyboardEvent) =>
      target?.dispatchEvent(new KeyboardEvent(name, key ?? { bubbles: true }));
    const isPassedOver = typeof each !== "string" && send("keydown", each);
    const isNewLine = isPassedOver && each.key === "Enter" && !(target instanceof HTMLInputElement);
    const text = typeof each === "string" ? each : isNewLine && "\n";
    if (!text || !isTextField(target)) continue;
    document.execCommand("insertText", false, text);
    // Find reads its field when a key comes up.
    send("keyup");
  }
}

function waitFor(find?: () => HTMLElement | null, answer?: Promise<unknown>, earlier: Typed = []): void {
  const field = Object.assign(document.createElement("textarea"), { className: "sr-only top-0", ariaLabel: "Loading" });
  const waiting = new AbortController();
  const { signal } = waiting;
  const end = () => waiting.abort();
  void Promise.allSettled([answer]).then(() => setTimeout(end, PATIENCE_MS));
  const from = focusHolder();
  // One wait may lead to another, as when a page is first made and then opened.
  const typed = handover?.field === document.activeElement ? [...handover.typed, handover.field.value] : [...earlier];
  handover?.end();
  handover = { field, from, typed, answer, end };
  signal.addEventListener("abort", () => field.remove());
  window.addEventListener("pointerdown", end, { signal, capture: true });

  field.addEventListener("keydown", (event) => {
    if (!isAction(event)) return;
    event.preventDefault();
    typed.push(field.value, event);
    field.value = "";
  });
  const deliver = () => {
    // A window that loses the focus blurs its field too.
    if (signal.aborted || document.activeElement === field) return;
    end();
    if (handover?.field === field) handover = undefined;
    void replay([...typed, field.value]);
  };
  field.addEventListener("blur", () => queueMicrotask(deliver), { signal });
  document.body.append(field);
  focus(field);

  const attempt = () => {
    if (signal.aborted || !find) return;
    const element = find();
    if (element) focus(element);
    else requestAnimationFrame(attempt);
  };
  requestAnimationFrame(attempt);
}

/**
 * Takes the keyboard away from where it is, for something that may still be loading. What is typed meanwhile goes to
 * that, and nowhere else. Without `find`, it will take the focus by itself. A click calls the whole thing off.
 */
export function handOverFocus(find?: () => HTMLElement | null): void {
  // After Preact has drawn what the same action asked for, and before the next key.
  queueMicrotask(() => {
    const element = find?.();
    if (element) focus(element);
    else waitFor(find);
  });
}

/** As `handOverFocus`, for what will open once the daemon has answered, however long that takes. It gets `earlier` first. */
export function holdKeysFor(answer: Promise<unknown>, earlier: Typed): void {
  queueMicrotask(() => waitFor(undefined, answer, earlier));
}

/** What was to open with this answer is not coming. The focus goes back, and the caller gets the keys that were held. */
export function takeBackFocus(answer: Promise<unknown>): Typed {
  if (handover?.answer !== answer) return [];
  const { field, from, typed, end } = handover;
  const hasFocus = field === document.activeElement;
  end();
  if (hasFocus && from instanceof HTMLElement) focus(from);
  return [...typed, field.value];
}

export const textIn = (typed: Typed): string =>
  typed.map((each) => (typeof each === "string" ? each : each.key === "Enter" ? "\n" : "")).join("");

let claim = { focus: false };

/** For a view that is to take the focus when it comes, unless the person has sent it elsewhere by then. */
export function claimFocus<Claim extends typeof claim>(made: Claim): Claim {
  claim = made;
  return made;
}

export function focusWhenShown(selector: string): void {
  claim.focus = false;
  handOverFocus(() => document.querySelector(selector));
}
