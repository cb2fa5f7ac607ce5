import { type ComponentChild, isValidElement, options, render } from "preact";

let runEffects: (() => void) | undefined;
let isRedrawing = false;

// Left to itself, Preact runs effects after the next paint. A key that came sooner would meet the old listeners.
options.requestAnimationFrame = (run) => {
  runEffects = run;
  queueMicrotask(run);
};

options.debounceRendering = (redraw) =>
  queueMicrotask(() => {
    const holder = document.activeElement;
    isRedrawing = true;
    try {
      redraw();
    } finally {
      isRedrawing = false;
    }
    // In a browser without `moveBefore`, an element that changes places loses the focus.
    if (holder instanceof HTMLElement && holder.isConnected && document.activeElement === document.body)
      holder.focus({ preventScroll: true });
    runEffects?.();
  });

// Some browsers tell of the focus that a removed field had. The person has not left it, so nothing is to be saved.
addEventListener("focusout", (event) => isRedrawing && !event.relatedTarget && event.stopImmediatePropagation(), true);

/** By place. Each is made once, since keys are compared at every redraw. */
const placeKeys: string[] = [];

// A new child with no key would take over any sibling of its type, with that one's state and focus.
function keyByPlace(children: unknown[]): void {
  for (let place = 0; place < children.length; place++) {
    const child = children[place];
    placeKeys[place] ??= `\0${place}`;
    if (isValidElement(child)) child.key ??= placeKeys[place];
  }
}

const { vnode } = options;
options.vnode = (node) => {
  vnode?.(node);
  const props: { children?: unknown; spellCheck?: boolean; spellcheck?: boolean } | undefined = node.props;
  if (Array.isArray(props?.children)) keyByPlace(props.children);
  // The pickers' library spells it as React does, and Preact would drop that `false`.
  if (node.type === "input" && props?.spellCheck === false) props.spellcheck = false;
};

/** Draws the app, or the view for chats. */
export const draw = (content: ComponentChild): void =>
  render(content, document.getElementById("root") ?? document.body);
