// Controls line wrapping in a narrow viewport, and flags elements that scroll horizontally.

// Text that is misread if it wraps, such as h = 0.5, N - 1, 2e-42 and --only.
const NO_WRAP_PATTERN =
  /(?<!\S)(\S{1,14}(?: [-=+−*×<>≤≥←] \S{1,14}){1,2}|(?=\S*-)\S{2,24})(?!\S)/;
const SCROLLABLE_SELECTOR = ".columns, .table, .editor, .commands, .formula";
const OVERFLOW_TOLERANCE_PIXELS = 2;

// Return `text` as nodes, with each match of NO_WRAP_PATTERN in a non-wrapping <span>.
// No character is replaced, so copied code remains valid.
function protectFromWrapping(text) {
  return text
    .split(NO_WRAP_PATTERN)
    .map((chunk, index) => (index % 2 ? createElement("span", "whole", chunk) : chunk));
}

// Return a <span> for `line` that wraps with a hanging indent, relative to the indent of `line`.
function renderWrappingLine(line) {
  const row = createElement("span", "row", ...protectFromWrapping(line), "\n");
  row.style.setProperty("--indent", line.search(/\S|$/));
  return row;
}

// Lay out the program output in the element `samp`. Consecutive lines of a table scroll together,
// and other lines wrap.
function layOutProgramOutput(samp) {
  if (!samp.classList.contains("lines")) {
    samp.replaceChildren(...protectFromWrapping(samp.textContent));
    return;
  }
  const blocks = [];
  for (const line of samp.textContent.split("\n")) {
    const isTableRow = /\S {2,}\S/.test(line);
    if (!isTableRow) blocks.push(renderWrappingLine(line));
    else if (blocks.at(-1)?.matches(".columns")) blocks.at(-1).append(`${line}\n`);
    else blocks.push(createElement("span", "columns", `${line}\n`));
  }
  samp.replaceChildren(...blocks);
  selectAll(".columns", samp).forEach(observeOverflow);
}

// Set the class "scrolls" if `element` overflows, and "more" if content is hidden on the right.
// Many browsers hide scroll bars, and a clipped number looks like a different number.
function updateOverflowClasses(element) {
  const overflow = element.scrollWidth - element.clientWidth;
  element.classList.toggle("scrolls", overflow > OVERFLOW_TOLERANCE_PIXELS);
  element.classList.toggle("more", overflow - element.scrollLeft > OVERFLOW_TOLERANCE_PIXELS);
}

// The classes resize the element, which a ResizeObserver callback must not do, so it is deferred.
const overflowObserver = new ResizeObserver((entries) => {
  requestAnimationFrame(() => entries.forEach(({ target }) => updateOverflowClasses(target)));
});

// Update the overflow classes of `element` whenever it is resized, scrolled or edited.
function observeOverflow(element) {
  overflowObserver.observe(element);
  element.onscroll = element.oninput = () =>
    requestAnimationFrame(() => updateOverflowClasses(element));
}

for (const literal of selectAll("pre .string")) {
  literal.replaceChildren(...protectFromWrapping(literal.textContent));
}
selectAll("samp").forEach(layOutProgramOutput);
selectAll(SCROLLABLE_SELECTOR).forEach(observeOverflow);
