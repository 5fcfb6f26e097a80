// The actions on the whole workbook: download, load, check all and reset all.

const MAX_FILE_BYTES = 2 ** 20; // the checker's limit
const OBJECT_URL_LIFETIME_MS = 60_000;

// Replace the content of the workbook view's message area with `children`.
function showWorkbookMessage(...children) {
  selectFirst("#workbook-report").replaceChildren(...children);
}

// Make the browser save `blob` as `fileName`.
function downloadBlob(fileName, blob) {
  const url = URL.createObjectURL(blob);
  Object.assign(createElement("a"), { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), OBJECT_URL_LIFETIME_MS);
}

// Return the storage keys of answers to exercises that only another version of the page has.
function getOrphanedAnswerKeys() {
  const usedKeys = new Set([...editorsByName.values()].map((editor) => editor.storageKey));
  return storage.listKeys().filter((key) => key.startsWith("code:") && !usedKeys.has(key));
}

// Return the text of workbook.py. Orphaned answers are appended, so that no work is lost.
function serializeWorkbook() {
  const answers = exercises.map(({ editor }) => editor.text);
  const orphanedAnswers = getOrphanedAnswerKeys().map((key) => storage.get(key));
  return joinWorkbook(course, preambleEditor.text, answers, orphanedAnswers);
}

// Return { preamble, answers } from `file`. Throw an Error with a message for the student if `file`
// exceeds MAX_FILE_BYTES, is not UTF-8, or contains no exercise.
async function readWorkbook(file) {
  if (file.size > MAX_FILE_BYTES) throw Error("it is larger than 1 MB.");
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw Error("it is not UTF-8 text. Save it again, with the encoding UTF-8.");
  }
  const workbook = splitWorkbook(course, text);
  if (!workbook.answers.size) {
    throw Error("none of this course's exercises is in it. Choose a workbook.py.");
  }
  return workbook;
}

// Whether the imported `text` should replace the text of `editor`. It should not if it is empty,
// equals the current or the initial text, or is an unsolved stub that would overwrite an answer.
function shouldReplaceText(editor, text) {
  if (!text || text === editor.text.trim() || text === editor.initialText) return false;
  if (editor === preambleEditor || !editor.isModified) return true;
  // A stub from another version of the handout may differ in its comments and docstring.
  return !isSameCode(text, editor.initialText);
}

// Copy `preamble` and `answers`, read from `fileName`, into the editors, and show a summary.
// Request confirmation first if that would overwrite the student's edits.
function importWorkbook({ preamble, answers }, fileName) {
  const replacesPreamble = shouldReplaceText(preambleEditor, preamble);
  const importedExercises = exercises.filter(({ name, editor }) =>
    shouldReplaceText(editor, answers.get(name)),
  );
  const overwrittenNames = importedExercises
    .filter(({ editor }) => editor.isModified)
    .map(({ name }) => name);
  if (replacesPreamble && preambleEditor.isModified) overwrittenNames.unshift(course.preambleName);
  const nameList = overwrittenNames.join(", ");
  const question = `${fileName} will replace what you wrote here for: ${nameList}. Load it?`;
  if (overwrittenNames.length && !confirm(question)) {
    showWorkbookMessage("Nothing was changed.");
    return;
  }
  if (replacesPreamble) preambleEditor.text = preamble;
  for (const exercise of importedExercises) exercise.reset(answers.get(exercise.name));
  const count = importedExercises.length;
  const summary = count === 1 ? "1 new answer" : `${count} new answers`;
  showWorkbookMessage(`Loaded ${fileName}, with ${summary}. Now press “Check all my answers”.`);
}

let isCheckingAll = false; // resetAllAnswers clears this to cancel checkAllAnswers

// Check each modified answer in order, and show a summary. Return early if Python cannot start.
async function checkAllAnswers() {
  if (isCheckingAll) return;
  isCheckingAll = true;
  try {
    const attempted = exercises.filter(({ editor }) => editor.isModified);
    for (const [index, exercise] of attempted.entries()) {
      if (!isCheckingAll) return;
      showWorkbookMessage(`Checking ${exercise.name} (${index + 1} of ${attempted.length})…`);
      if (!(await exercise.check())) {
        showWorkbookMessage(...exercise.verdictContainer.cloneNode(true).childNodes);
        return;
      }
    }
    const passedCount = attempted.filter(({ status }) => status === "passed").length;
    showWorkbookMessage(`Done. Answers checked: ${attempted.length}. Passed: ${passedCount}.`);
  } finally {
    isCheckingAll = false;
  }
}

// After confirmation, delete the preamble and every answer, including the orphaned ones.
function resetAllAnswers() {
  if (!confirm("Delete all your answers from this browser? This cannot be undone.")) return;
  isCheckingAll = false;
  preambleEditor.text = preambleEditor.initialText;
  for (const exercise of exercises) exercise.reset();
  for (const key of getOrphanedAnswerKeys()) storage.set(key, null);
  showWorkbookMessage("Your answers are deleted.");
}

const fileInput = selectFirst("#workbook-file");
fileInput.addEventListener("change", async () => {
  const [file] = fileInput.files;
  if (!file) return;
  try {
    importWorkbook(await readWorkbook(file), file.name);
  } catch (error) {
    showWorkbookMessage(`${file.name} was not loaded: ${error.message}`);
  }
  fileInput.value = ""; // so that selecting the same file fires "change" again
});

addActionListener(document, "download", () => {
  downloadBlob("workbook.py", new Blob([serializeWorkbook()]));
});
addActionListener(document, "download-purelr", () => downloadBlob("purelr.pyz", readZipapp()));
addActionListener(document, "load", () => fileInput.click());
addActionListener(document, "check-all", checkAllAnswers);
addActionListener(document, "reset-all", resetAllAnswers);
