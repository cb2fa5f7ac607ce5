import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { useEffectEvent, useLayoutEffect, useRef } from "preact/compat";
import { diffText } from "../../model/change/diff.ts";
import type { DocumentPath } from "../../model/document.ts";
import { isCompleting } from "./editor/completion.ts";
import { editFromElsewhere, fromElsewhere } from "./editor/document.ts";
import { markdownSetup, textSetup } from "./editor/setup.ts";
import { caret } from "./preview/caret.ts";
import { livePreview } from "./preview/preview.ts";

interface CardEditorProps {
  /** A new value from outside is applied as the smallest change, so that the caret stays. */
  text: string;
  from: DocumentPath;
  /** Where the caret starts. By default, at the end. */
  caretAt?: number;
  onChange(text: string): void;
  onCaret(at: number): void;
  /** On Escape and Mod+Enter. */
  onDone(): void;
}

/** The page editor at the size of a card: it takes the card's font, and grows with its text. */
export default function CardEditor({ text, from, caretAt, onChange, onCaret, onDone }: CardEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const currentText = useEffectEvent(() => text);
  const changed = useEffectEvent(onChange);
  const firstCaret = useEffectEvent(() => caretAt ?? text.length);
  const caretMoved = useEffectEvent(onCaret);
  const done = useEffectEvent(onDone);

  useLayoutEffect(() => {
    const finish = ({ state }: EditorView) => {
      // With a list of completions showing, Escape closes that.
      if (isCompleting(state)) return false;
      done();
      return true;
    };
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: currentText(),
      extensions: [
        Prec.highest(keymap.of(["Escape", "Mod-Enter"].map((key) => ({ key, run: finish, stopPropagation: true })))),
        textSetup("Card text"),
        markdownSetup(from),
        caret,
        livePreview,
        EditorView.updateListener.of(({ transactions, state }) => {
          caretMoved(state.selection.main.head);
          if (transactions.some((each) => each.docChanged && !each.annotation(fromElsewhere)))
            changed(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    view.dispatch({ selection: { anchor: Math.min(firstCaret(), view.state.doc.length) } });
    view.focus();
    return () => view.destroy();
  }, [from]);

  // Not a passive effect: by the time that ran, the person might have typed on, and `text` would undo it.
  useLayoutEffect(() => {
    const view = editor.current;
    const change = view ? diffText(view.state.doc.toString(), text) : [];
    if (view && change.length > 0) view.dispatch(editFromElsewhere(view.state, change));
  }, [text]);

  return <div ref={host} className="card-editor" />;
}
