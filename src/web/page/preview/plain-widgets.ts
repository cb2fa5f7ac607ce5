import type { Line } from "@codemirror/state";
import { type EditorView, WidgetType } from "@codemirror/view";
import { element } from "../../markdown/dom.ts";

/** Plain words in place of a mark, such as a callout's kind. */
export class LabelWidget extends WidgetType {
  readonly label: string;
  readonly className: string;

  constructor(label: string, className = "") {
    super();
    this.label = label;
    this.className = className;
  }

  override eq(other: LabelWidget): boolean {
    return other.label === this.label && other.className === this.className;
  }

  toDOM(): HTMLElement {
    return element("span", { className: this.className }, this.label);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export class BreakWidget extends WidgetType {
  override eq(): boolean {
    return true;
  }

  toDOM(): HTMLElement {
    return element("br");
  }

  override get lineBreaks(): number {
    return 1;
  }
}

export function toggleTaskAt(view: EditorView, line: Line): boolean {
  const mark = /\[[ xX]\]/.exec(line.text);
  if (!mark || view.state.readOnly) return false;
  const from = line.from + mark.index + 1;
  view.dispatch({ changes: { from, to: from + 1, insert: mark[0] === "[ ]" ? "x" : " " }, userEvent: "input.task" });
  return true;
}

export class TaskWidget extends WidgetType {
  readonly checked: boolean;

  constructor(checked: boolean) {
    super();
    this.checked = checked;
  }

  override eq(other: TaskWidget): boolean {
    return other.checked === this.checked;
  }

  toDOM(view: EditorView): HTMLElement {
    const box = element("input", { type: "checkbox", className: "md-checkbox", checked: this.checked, tabIndex: -1 });
    box.ariaLabel = "Done";
    box.onmousedown = (event) => event.preventDefault();
    box.onclick = (event) => {
      if (!toggleTaskAt(view, view.state.doc.lineAt(view.posAtDOM(box)))) event.preventDefault();
    };
    return box;
  }

  override updateDOM(box: HTMLInputElement): boolean {
    box.checked = this.checked;
    return true;
  }
}
