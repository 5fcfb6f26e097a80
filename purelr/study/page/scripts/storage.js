// Persists the student's work in localStorage.
//
// Each answer has its own key, so two tabs overwrite each other only for the same exercise, and a
// page with different exercises still finds the answers that it shares. If localStorage is full or
// disabled, values stay in memory, and the page shows a warning.
//
// Browsers hold work in this format, so it must not change. Every key starts with "purelr:".
//   code:NAME              The answer to the exercise NAME.
//   code:(top)             The preamble: imports and helpers.
//   status:NAME            The last check: its status, the answer, the answers that it depends on,
//                          and the preamble, joined by "\0".
//   example:LESSON:CODE    The edited text of the example whose original text is CODE.
//   reading                The name of the last lesson that was open.

const STORAGE_PREFIX = "purelr:";

// A key-value store of strings in localStorage, which keeps failed writes in memory.
class PersistentStorage {
  #unsavedValues = new Map();
  #listeners = new Map();

  constructor() {
    // This event fires only for changes that another tab makes.
    addEventListener("storage", ({ key }) => {
      if (!key?.startsWith(STORAGE_PREFIX)) return;
      this.#listeners.get(key.slice(STORAGE_PREFIX.length))?.();
    });
    addEventListener("beforeunload", (event) => {
      if (this.#hasUnsavedAnswers()) event.preventDefault();
    });
  }

  // Return the value for `key`, or null if there is none. An unsaved value takes precedence.
  get(key) {
    if (this.#unsavedValues.has(key)) return this.#unsavedValues.get(key);
    try {
      return localStorage.getItem(STORAGE_PREFIX + key);
    } catch {
      return null;
    }
  }

  // Store `value`, or remove `key` if `value` is null. Also retry every failed write, and show
  // the warning if an answer remains unsaved.
  set(key, value) {
    this.#unsavedValues.set(key, value);
    for (const [unsavedKey, unsavedValue] of this.#unsavedValues) {
      try {
        if (unsavedValue === null) localStorage.removeItem(STORAGE_PREFIX + unsavedKey);
        else localStorage.setItem(STORAGE_PREFIX + unsavedKey, unsavedValue);
        this.#unsavedValues.delete(unsavedKey);
      } catch {
        // localStorage is full or disabled, so the value stays in #unsavedValues.
      }
    }
    selectFirst("#unsaved").hidden = !this.#hasUnsavedAnswers();
  }

  // Return the persisted keys, without their prefix.
  listKeys() {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(STORAGE_PREFIX))
        .map((key) => key.slice(STORAGE_PREFIX.length));
    } catch {
      return [];
    }
  }

  // Call `listener` when another tab changes `key`. A key has at most one listener.
  watch(key, listener) {
    this.#listeners.set(key, listener);
  }

  // Whether an answer or the preamble could not be written to localStorage.
  #hasUnsavedAnswers() {
    return [...this.#unsavedValues].some(
      ([key, value]) => key.startsWith("code:") && value !== null,
    );
  }
}

const storage = new PersistentStorage();
