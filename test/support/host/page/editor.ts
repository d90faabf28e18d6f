import { EditorView } from "@codemirror/view";
import type * as api from "obsidian";

type Position = api.EditorPosition;

/** CodeMirror, as in Obsidian, so focus and `selectionchange` behave as they do there. */
export class Editor implements Partial<api.Editor> {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, onChange: () => void) {
    const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && onChange());
    this.#view = new EditorView({ parent, extensions: [EditorView.lineWrapping, listener] });
  }

  get #doc() {
    return this.#view.state.doc;
  }

  getValue() {
    return this.#doc.toString();
  }
  getLine(line: number) {
    return this.#doc.line(line + 1).text;
  }
  lineCount() {
    return this.#doc.lines;
  }
  lastLine() {
    return this.#doc.lines - 1;
  }
  getRange(from: Position, to: Position) {
    return this.#doc.sliceString(this.posToOffset(from), this.posToOffset(to));
  }
  getSelection() {
    return this.getRange(this.getCursor("from"), this.getCursor("to"));
  }
  somethingSelected() {
    return !this.#view.state.selection.main.empty;
  }
  getCursor(side: "from" | "to" | "head" | "anchor" = "head") {
    return this.offsetToPos(this.#view.state.selection.main[side]);
  }
  focus() {
    this.#view.focus();
  }
  blur() {
    this.#view.contentDOM.blur();
  }
  hasFocus() {
    return this.#view.hasFocus;
  }
  destroy() {
    this.#view.destroy();
  }

  /** Changes only the stretch that differs, which keeps the cursor where it was. */
  setValue(value: string) {
    const [old, text] = [this.getValue(), value.replace(/\r\n?/g, "\n")];
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && old[from] === text[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.#view.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) } });
  }

  replaceRange(insert: string, from: Position, to = from) {
    this.#view.dispatch({ changes: { from: this.posToOffset(from), to: this.posToOffset(to), insert } });
  }

  replaceSelection(text: string) {
    this.#view.dispatch(this.#view.state.replaceSelection(text));
  }
  setCursor(at: Position | number, ch = 0) {
    this.setSelection(typeof at === "number" ? { line: at, ch } : at);
  }

  setSelection(anchor: Position, head = anchor) {
    const selection = { anchor: this.posToOffset(anchor), head: this.posToOffset(head) };
    this.#view.dispatch({ selection, scrollIntoView: true });
  }

  scrollIntoView({ from }: api.EditorRange, center = false) {
    const effects = EditorView.scrollIntoView(this.posToOffset(from), { y: center ? "center" : "nearest" });
    this.#view.dispatch({ effects });
  }

  posToOffset({ line, ch }: Position) {
    if (line >= this.#doc.lines) return this.#doc.length;
    const { from, to } = this.#doc.line(line + 1);
    return Math.min(from + ch, to);
  }

  offsetToPos(offset: number) {
    const { number, from } = this.#doc.lineAt(offset);
    return { line: number - 1, ch: offset - from };
  }
}
