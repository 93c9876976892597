import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment } from "@codemirror/state";
import { EditorView, placeholder, type ViewUpdate } from "@codemirror/view";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import type { Gap } from "../api/types";
import { useText } from "../i18n";
import type { Range } from "../lib/text";
import { diagnose, extensions, setMarks } from "./extensions";

export interface EditorHandle {
  goTo: (gap: Gap) => void;
}

interface Props {
  script: string;
  /** Gaps and marks are undefined while the script is ahead of its analysis; the old ones then move with the text. */
  gaps?: Gap[];
  marks?: Range[];
  /** Whether to scroll to the marks. */
  reveal: boolean;
  onEdit: (script: string) => void;
  onCursor: (at: number) => void;
  ref: Ref<EditorHandle>;
}

const wording = new Compartment();
const fromOutside = Annotation.define<boolean>();

export function Editor({ script, gaps, marks, reveal, onEdit, onCursor, ref }: Props) {
  const { playground: text, message } = useText();
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);

  const onUpdate = useEffectEvent(({ docChanged, selectionSet, state, transactions }: ViewUpdate) => {
    if (transactions.some((transaction) => transaction.annotation(fromOutside))) return;
    if (docChanged) onEdit(state.doc.toString());
    else if (selectionSet) onCursor(state.selection.main.head);
  });
  useEffect(() => {
    const listener = EditorView.updateListener.of((update) => onUpdate(update));
    const view = new EditorView({ parent: parent.current!, extensions: [extensions, wording.of([]), listener] });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const words = [placeholder(text.placeholder), EditorView.contentAttributes.of({ "aria-label": text.editor })];
    editor.current?.dispatch({ effects: wording.reconfigure(words) });
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === script) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: script },
      annotations: fromOutside.of(true),
    });
  }, [script]);

  useEffect(() => {
    const view = editor.current;
    if (view && gaps)
      view.dispatch(
        setDiagnostics(
          view.state,
          gaps.map((gap) => diagnose(view.state.doc, { ...gap, message: message(gap.message) })),
        ),
      );
  }, [gaps, message]);

  useEffect(() => {
    if (!marks) return;
    const scroll = reveal && marks[0] ? [EditorView.scrollIntoView(marks[0][0], { yMargin: 80 })] : [];
    editor.current?.dispatch({ effects: [setMarks.of(marks), ...scroll] });
  }, [marks, reveal]);

  useImperativeHandle(ref, () => ({
    goTo(gap) {
      const view = editor.current;
      view?.dispatch({ selection: { anchor: diagnose(view.state.doc, gap).from }, scrollIntoView: true });
      view?.focus();
    },
  }));
  return <div ref={parent} className="editor" />;
}
