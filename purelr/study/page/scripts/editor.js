// Turns a <textarea> into a Python editor that saves its text on every change.
//
// The textarea's text is transparent, and a highlighted mirror with line numbers is aligned
// beneath it. Typing, selection, undo and screen readers therefore work as in any textarea.

const INDENT = "    ";
const MAX_COLUMN_FOR_SCROLL_RESET = 20;

class Editor {
  static #pressedKey = ""; // the key that is down, wherever the focus is

  static {
    addEventListener("keydown", (event) => (Editor.#pressedKey = event.key), { capture: true });
    addEventListener("keyup", () => (Editor.#pressedKey = ""), { capture: true });
  }

  #mirror = createElement("div", "copy");
  #tabMovesFocus = false; // otherwise Tab indents
  #onChange;
  #onRun;

  // `onChange` is called whenever the text changes, and `onRun` on Ctrl+Enter.
  constructor(textarea, storageKey, { onChange = () => {}, onRun = () => {} } = {}) {
    this.textarea = textarea;
    this.storageKey = storageKey;
    this.initialText = textarea.defaultValue;
    this.#onChange = onChange;
    this.#onRun = onRun;
    this.#mirror.ariaHidden = "true";
    textarea.before(this.#mirror);
    textarea.parentElement.classList.add("ready");
    textarea.addEventListener("input", () => this.#saveAndRenderText());
    textarea.addEventListener("keydown", (event) => this.#applyKeyboardShortcut(event));
    textarea.addEventListener("keyup", () => this.#resetHorizontalScroll());
    textarea.addEventListener("beforeinput", (event) => this.#applyAutoIndent(event));
    textarea.addEventListener("pointerdown", () => (this.#tabMovesFocus = false));
    textarea.addEventListener("blur", () => (this.#tabMovesFocus = false));
    // If Tab moved the focus here, Tab also moves it on, until another key is pressed.
    textarea.addEventListener("focus", () => (this.#tabMovesFocus = Editor.#pressedKey === "Tab"));
    storage.watch(storageKey, () => {
      this.#loadText();
      onChange();
    });
    this.#loadText();
  }

  get text() {
    return this.textarea.value;
  }

  set text(text) {
    this.textarea.value = text;
    this.#saveAndRenderText();
  }

  // Whether the text differs from `initialText`, apart from leading and trailing whitespace.
  get isModified() {
    return this.text.trim() !== this.initialText.trim();
  }

  // Highlight the lines with the 1-based `lineNumbers`, and no others, until the text changes.
  highlightLines(lineNumbers) {
    selectAll("div", this.#mirror).forEach((line, index) => {
      line.classList.toggle("found", lineNumbers.includes(index + 1));
    });
  }

  // Show the stored text, or `initialText` if none is stored.
  #loadText() {
    this.textarea.value = storage.get(this.storageKey) ?? this.initialText;
    this.#renderMirror();
  }

  // Store the text (or remove it, if it equals `initialText`), render it, and call `onChange`.
  #saveAndRenderText() {
    storage.set(this.storageKey, this.text === this.initialText ? null : this.text);
    this.#renderMirror();
    this.#onChange();
  }

  // Rebuild the syntax-highlighted copy of the text that is displayed beneath the textarea.
  #renderMirror() {
    this.#mirror.replaceChildren();
    for (const nodes of highlightCode(this.text)) {
      this.#mirror.append(createElement("div", "", ...nodes));
    }
    this.textarea.scrollTo(0, 0); // only the container may scroll, or the mirror is misaligned
  }

  // If the caret is near the start of a line, scroll the line numbers and indents back into view.
  #resetHorizontalScroll() {
    const { selectionStart: start, selectionEnd: end } = this.textarea;
    if (start === end && start - this.#findLineStart(start) < MAX_COLUMN_FOR_SCROLL_RESET) {
      this.textarea.parentElement.scrollLeft = 0;
    }
  }

  // Call `onRun` on Ctrl+Enter or Cmd+Enter, indent on Tab, and dedent on Shift+Tab. After Escape,
  // Tab moves the focus instead.
  #applyKeyboardShortcut(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      this.#onRun();
    } else if (event.key === "Tab") {
      if (this.#tabMovesFocus || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#indentSelection({ dedent: event.shiftKey });
    } else if (event.key !== "Shift") {
      this.#tabMovesFocus = event.key === "Escape";
    }
  }

  // Auto-indent on Enter, and delete one indent level on Backspace. These are not handled on
  // keydown, because a virtual keyboard does not set `event.key`.
  #applyAutoIndent(event) {
    const { selectionStart: start, selectionEnd: end } = this.textarea;
    const linePrefix = this.text.slice(this.#findLineStart(start), start);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      const opensBlock = /^[^#]*:\s*(#.*)?$/.test(linePrefix);
      const indent = linePrefix.match(/^\s*/)[0] + (opensBlock ? INDENT : "");
      this.#replaceRange(start, end, `\n${indent}`);
    } else if (event.inputType === "deleteContentBackward" && start === end) {
      if (!/^ +$/.test(linePrefix)) return;
      event.preventDefault();
      this.#replaceRange(start - (linePrefix.length % INDENT.length || INDENT.length), end, "");
    }
  }

  // Indent or dedent the selected lines. With no selection, indenting inserts spaces at the caret.
  #indentSelection({ dedent }) {
    const { selectionStart: start, selectionEnd: end } = this.textarea;
    const blockStart = this.#findLineStart(start);
    if (start === end && !dedent) {
      this.#replaceRange(start, end, INDENT.slice((start - blockStart) % INDENT.length));
      return;
    }
    const blockEnd = `${this.text}\n`.indexOf("\n", Math.max(start, end - 1));
    const oldBlock = this.text.slice(blockStart, blockEnd);
    const newBlock = dedent
      ? oldBlock.replace(/^( {1,4}|\t)/gm, "")
      : oldBlock.replace(/^(?=.)/gm, INDENT);
    if (newBlock === oldBlock) return;
    this.#replaceRange(blockStart, blockEnd, newBlock);
    const newEnd = Math.max(blockStart, end + newBlock.length - oldBlock.length);
    this.textarea.setSelectionRange(start === end ? newEnd : blockStart, newEnd);
  }

  // Return the offset of the first character of the line that contains `offset`.
  #findLineStart(offset) {
    return this.text.slice(0, offset).lastIndexOf("\n") + 1;
  }

  // Replace the range from `start` to `end` with `text`. Only execCommand preserves undo history.
  #replaceRange(start, end, text) {
    this.textarea.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
