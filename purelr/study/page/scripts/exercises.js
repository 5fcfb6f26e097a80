// Controls each exercise: its editor, buttons, status, verdict and hints.
// It sends a CheckRequest to in_browser.py, and shows the CheckResponse.

const FIELD_SEPARATOR = "\0"; // in a stored check
// The status that each kind of PythonFailure gives. An empty status is not stored.
const STATUS_BY_FAILURE_KIND = { timeout: "timeout", crashed: "error", missing: "" };

const course = readEmbeddedJson("course"); // CourseData in exercises.py
const preambleEditor = new Editor(selectFirst("#top textarea"), "code:(top)", {
  onChange: renderAllStatuses,
});

// The controller of one exercise's card: its editor, status, verdict and hints.
class Exercise {
  #card;
  #hintList;
  #section;
  #hints;
  #statusKey;
  #pendingCheckId = null; // identifies the latest check while it is running

  // `section` is a SectionData from exercises.py.
  constructor(section) {
    this.name = section.name;
    this.#section = section;
    this.#hints = section.hints;
    this.#statusKey = `status:${this.name}`;
    const card = (this.#card = document.getElementById(`exercise-${this.name}`));
    this.#hintList = selectFirst(".hints", card);
    this.verdictContainer = selectFirst(".verdict", card);
    this.editor = new Editor(selectFirst("textarea", card), `code:${this.name}`, {
      onChange: renderAllStatuses,
      onRun: () => this.#checkWithDependents(),
    });
    addActionListener(card, "check", () => this.#checkWithDependents());
    addActionListener(card, "trace", () => {
      selectFirst('[data-do="check"]', card).focus(); // the check removes the trace button
      this.check({ trace: true });
    });
    addActionListener(card, "hint", () => this.#showNextHint());
    addActionListener(card, "reset", () => {
      if (confirm(`Delete your answer to ${this.name}, and start again?`)) this.reset();
    });
    this.editor.textarea.addEventListener("input", () => python.preloadWorker(), { once: true });
    storage.watch(this.#statusKey, () => this.renderStatus());
    this.#updateHintButton();
  }

  // The status of the last check, or "" if any code that it depended on has changed since.
  get status() {
    const [status, ...checkedSources] = this.#readStoredCheck();
    if (!status) return "";
    const currentSources = this.#getDependencySources();
    const isCurrent = checkedSources.join(FIELD_SEPARATOR) === currentSources.join(FIELD_SEPARATOR);
    return isCurrent ? status : "";
  }

  // Update the card's status label and the page's progress indicators.
  renderStatus() {
    const status = this.#pendingCheckId ? "" : this.status;
    if (status) this.#card.dataset.status = status;
    else delete this.#card.dataset.status;
    this.#card.classList.toggle("begun", this.editor.isModified);
    const label = course.statusLabels[status] ?? this.#getUncheckedLabel();
    selectFirst(".state", this.#card).textContent = label;
    scheduleProgressUpdate();
  }

  // Check the answer, store the status, and show the verdict. Return the status, or "" if Python
  // could not start. With `trace`, the verdict includes a step-by-step trace.
  async check({ trace = false } = {}) {
    const dependencySources = this.#getDependencySources();
    const sources = Object.fromEntries([...editorsByName].map(([name, { text }]) => [name, text]));
    const checkId = (this.#pendingCheckId = Symbol());
    this.renderStatus();
    let response;
    try {
      const request = { action: "check", exerciseName: this.name, sources, trace };
      response = await python.sendRequest(request, this.verdictContainer);
    } catch (error) {
      const failureMessage = renderPythonFailure(error, this.name);
      response = { status: STATUS_BY_FAILURE_KIND[error.kind], failureMessage, faultyLines: [] };
    }
    const { status } = response;
    if (this.#pendingCheckId !== checkId) return status; // superseded by another check or a reset
    this.#pendingCheckId = null;
    if (status) storage.set(this.#statusKey, [status, ...dependencySources].join(FIELD_SEPARATOR));
    this.#showResponse(response, sources);
    return status;
  }

  // Replace the answer with `text`, and clear its status, verdict and hints.
  reset(text = this.editor.initialText) {
    this.#pendingCheckId = null;
    storage.set(this.#statusKey, null);
    this.editor.text = text;
    this.verdictContainer.replaceChildren();
    this.#hintList.replaceChildren();
    this.#setHints(this.#section.hints);
  }

  // Return this exercise, followed by every exercise whose name occurs in its code, transitively.
  #findDependencies() {
    const dependencies = new Set([this]);
    for (const exercise of dependencies) {
      for (const token of exercise.editor.text.match(/\w+/g) ?? []) {
        if (exercisesByName.has(token)) dependencies.add(exercisesByName.get(token));
      }
    }
    return [...dependencies];
  }

  // Return the code that the verdict depends on: this answer, its dependencies, and the preamble.
  #getDependencySources() {
    return [...this.#findDependencies().map(({ editor }) => editor.text), preambleEditor.text];
  }

  // Return [status, ...dependency sources] from the last check, or [""] if there was none.
  #readStoredCheck() {
    return (storage.get(this.#statusKey) ?? "").split(FIELD_SEPARATOR);
  }

  // Return the label for an exercise that has no current status.
  #getUncheckedLabel() {
    if (this.#pendingCheckId) return "Checking…";
    if (!this.editor.isModified) return "";
    const [storedStatus] = this.#readStoredCheck();
    return storedStatus ? "Needs a new check" : "Not checked yet";
  }

  // Show the verdict, faulty lines and hints of `response`. `sources` is the code that was checked.
  #showResponse(response, sources) {
    if (response.status === "not-attempted" && !sources[this.name].includes(`def ${this.name}`)) {
      const signature = this.#section.signature.trim();
      response.advice.push("Your answer must be inside this function:", `    ${signature}`);
    }
    this.verdictContainer.replaceChildren(response.failureMessage ?? renderVerdict(response));
    if (response.shouldShowOutput) this.#runAndAppendOutput(sources);
    this.#highlightFaultyLines(response.faultyLines, sources);
    this.#setHints(response.hints ?? this.#hints);
    this.renderStatus();
    if (this.#card.matches(":focus-within")) scrollToElementStart(this.verdictContainer);
  }

  // Highlight `faultyLines` in each editor whose text still equals its entry in `sources`.
  #highlightFaultyLines(faultyLines, sources) {
    for (const [name, editor] of editorsByName) {
      const lineNumbers = faultyLines
        .filter(({ editorName }) => editorName === name)
        .map(({ lineNumber }) => lineNumber);
      const isAffected = lineNumbers.length > 0 || name === this.name;
      if (isAffected && editor.text === sources[name]) editor.highlightLines(lineNumbers);
    }
  }

  // Run this exercise's code in `sources` after the other entries, and append its output to the
  // verdict.
  async #runAndAppendOutput(sources) {
    const { [this.name]: code, ...otherSources } = sources;
    const output = createElement("div", "output");
    this.verdictContainer.append(output);
    await runAndShowOutput(output, Object.values(otherSources), code);
  }

  // Check this answer. Unless that timed out or Python could not start, then recheck each answer
  // that depends on this one, has a stale status, and is unchanged since its own last check.
  async #checkWithDependents() {
    if (["", "timeout"].includes(await this.check())) return;
    for (const exercise of exercises) {
      const [, checkedCode] = exercise.#readStoredCheck();
      const isStale = !exercise.status && checkedCode === exercise.editor.text;
      if (exercise !== this && isStale && exercise.#findDependencies().includes(this)) {
        await exercise.check();
      }
    }
  }

  // Replace the hint sequence. Visible hints remain, up to the first one that differs in `hints`.
  #setHints(hints) {
    const firstChangedIndex = hints.findIndex((hint, index) => hint !== this.#hints[index]);
    const keptCount = firstChangedIndex < 0 ? hints.length : firstChangedIndex;
    this.#hintList.replaceChildren(...selectAll("li", this.#hintList).slice(0, keptCount));
    this.#hints = hints;
    this.#updateHintButton();
  }

  // Append the next hint, if there is one, to the hint list, and update the hint button.
  #showNextHint() {
    const hint = this.#hints[this.#hintList.children.length];
    if (hint) {
      this.#hintList.append(createElement("li", "", ...renderFeedbackLines(hint.split("\n"))));
      scrollToElementStart(this.#hintList.lastChild);
    }
    this.#updateHintButton();
  }

  // Label the hint button with the number of the next hint, or disable it if there is none.
  #updateHintButton() {
    const nextNumber = this.#hintList.children.length + 1;
    const hasNext = nextNumber <= this.#hints.length;
    const button = selectFirst('[data-do="hint"]', this.#card);
    button.textContent = hasNext ? `Hint ${nextNumber} of ${this.#hints.length}` : "No more hints";
    button.ariaDisabled = String(!hasNext);
  }
}

function renderAllStatuses() {
  for (const exercise of exercises) exercise.renderStatus();
}

const exercises = course.sections.map((section) => new Exercise(section));
const exercisesByName = new Map(exercises.map((exercise) => [exercise.name, exercise]));
const editorsByName = new Map([
  [course.preambleName, preambleEditor],
  ...exercises.map(({ name, editor }) => [name, editor]),
]);
renderAllStatuses();
