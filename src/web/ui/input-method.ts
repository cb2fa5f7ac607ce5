/** The `keyCode` of a key that an input method has taken. Safari gives no other sign on the key that ends a word. */
const TAKEN = 229;

/**
 * Hides from every handler the keys that belong to an input method, such as the Enter that confirms a Chinese word and
 * the Escape that drops it. Call it before any other listener is added.
 */
export function leaveKeysToInputMethod(): void {
  window.addEventListener(
    "keydown",
    (event) => {
      // An accent key may have the same code, and is part of a shortcut such as ⌘⌥N.
      if (event.isComposing || (event.keyCode === TAKEN && event.key !== "Dead")) event.stopImmediatePropagation();
    },
    { capture: true },
  );
}
