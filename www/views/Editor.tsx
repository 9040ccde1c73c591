import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { effect } from "@preact/signals";
import type { Location } from "huncho-wasm";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { edit } from "../app/refresh.js";
import { diagnostics, isOwnPolicy, source } from "../app/state.js";

const fromOutside = Annotation.define<true>();

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--code-key)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.comment, tags.punctuation, tags.bracket, tags.meta], color: "var(--muted)" },
]);

let editor: EditorView | undefined;

function rangeOf(doc: Text, { line, column, endLine, endColumn }: Location): { from: number; to: number } {
  const offset = (row: number, within: number): number => {
    const { from, to } = doc.line(Math.min(Math.max(row, 1), doc.lines));
    return Math.min(from + Math.max(within - 1, 0), to);
  };
  const from = offset(line, column);
  return { from, to: Math.max(offset(endLine, endColumn), from) };
}

export function reveal(location: Location): void {
  if (!editor) return;
  const { from, to } = rangeOf(editor.state.doc, location);
  editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  editor.focus();
}

/** Replaces only what differs, so that the caret and the scroll position stay. */
function follow(view: EditorView, wanted: string): void {
  const [old, text] = [view.state.doc.toString(), wanted.replace(/\r\n?/g, "\n")];
  if (old === text) return;
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
  view.dispatch({ changes, annotations: fromOutside.of(true) });
}

function mark(view: EditorView): void {
  const marks = diagnostics.value.flatMap(({ location, severity, message, help }) =>
    location ? { ...rangeOf(view.state.doc, location), severity, message: help ? `${message}; ${help}` : message } : [],
  );
  view.dispatch(setDiagnostics(view.state, marks));
}

export function Editor(): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: holder.current as Element,
      extensions: [
        lineNumbers(),
        EditorView.lineWrapping,
        highlightSpecialChars(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        yaml(),
        syntaxHighlighting(highlighting),
        EditorView.contentAttributes.of({ "aria-label": "Policy file", tabindex: "0" }),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (!transactions.some((each) => each.docChanged && !each.annotation(fromOutside))) return;
          isOwnPolicy.value = state.doc.length > 0;
          edit(state.doc.sliceString(0, undefined, source.value.includes("\r\n") ? "\r\n" : "\n"));
        }),
      ],
    });
    editor = view;
    const stops = [effect(() => follow(view, source.value)), effect(() => mark(view)), () => view.destroy()];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  return <div class="editor" ref={holder} />;
}
