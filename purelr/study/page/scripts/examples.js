// Makes the examples editable and runnable. A lesson's earlier examples run first, silently, to
// define the variables that a later one uses.

// Attach an editor and the Edit, Run and Reset actions to the element `example`.
function initializeExample(example) {
  const textarea = selectFirst("textarea", example);
  const output = selectFirst(".output", example);
  const lesson = example.closest("article");
  // The key contains the original code, so a stored edit cannot be applied to another example.
  const storageKey = `example:${lesson.id}:${textarea.defaultValue}`;
  const editor = new Editor(textarea, storageKey, { onRun: runExample });
  const isAlwaysOpen = example.classList.contains("open");

  // Run the lesson's earlier examples silently, and then run this one and show its output.
  function runExample() {
    const textareas = selectAll(".example textarea", lesson);
    const setupCode = textareas.slice(0, textareas.indexOf(textarea)).map(({ value }) => value);
    runAndShowOutput(output, setupCode, editor.text);
  }

  addActionListener(example, "run", runExample);
  addActionListener(example, "edit", () => {
    example.classList.add("open");
    textarea.focus();
  });
  addActionListener(example, "restore", () => {
    if (editor.isModified && !confirm("Delete your changes to this example?")) return;
    editor.text = editor.initialText;
    output.replaceChildren();
    example.classList.toggle("open", isAlwaysOpen);
    (selectFirst('[data-do="edit"]', example) ?? textarea).focus();
  });
  if (editor.isModified) example.classList.add("open");
}

// Run each item of `setupCode` silently, then run `code` and show its output in `container`.
async function runAndShowOutput(container, setupCode, code) {
  try {
    const { statements } = await python.sendRequest({ action: "run", setupCode, code }, container);
    container.replaceChildren(renderTranscript(statements));
  } catch (error) {
    container.replaceChildren(renderPythonFailure(error));
  }
}

// Return a REPL-style listing of those `statements` that have output, or a notice if none has.
function renderTranscript(statements) {
  const listing = createElement("pre", "run");
  for (const { source, output } of statements) {
    if (!output) continue;
    for (const [index, line] of source.split("\n").entries()) {
      listing.append(createElement("span", index ? "row continued" : "row typed", `${line}\n`));
    }
    listing.append(createElement("samp", output.includes("\n") ? "lines" : "", output));
  }
  if (!listing.children.length) {
    const text = "It ran, and printed nothing. To see a value, put its name on a line of its own.";
    return createElement("p", "note", text);
  }
  highlightListing(listing);
  selectAll("samp", listing).forEach(layOutProgramOutput);
  return listing;
}

selectAll(".example").forEach(initializeExample);
