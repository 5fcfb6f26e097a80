// Renders the checker's feedback. It may quote student code, so it is inserted only as text nodes.

const renderCodeBlock = (lines) => createElement("pre", "", ...lines.map(renderWrappingLine));
const renderParagraph = (text, className = "") =>
  createElement("p", className, ...protectFromWrapping(text));

// Return a code block for each run of indented `lines`, and a paragraph for each other line.
function renderFeedbackLines(lines) {
  const blocks = [];
  for (const line of lines) {
    if (!line.startsWith(" ")) blocks.push(line);
    else if (Array.isArray(blocks.at(-1))) blocks.at(-1).push(line);
    else blocks.push([line]);
  }
  return blocks.map((block) =>
    Array.isArray(block) ? renderCodeBlock(block) : renderParagraph(block),
  );
}

// Return the element that shows a CheckResponse (see in_browser.py).
function renderVerdict(response) {
  const { status, faultyLines } = response;
  const verdict = createElement("div", status === "passed" ? "judged right" : "judged wrong");
  verdict.append(renderParagraph(response.message || "Your answer is right.", "headline"));
  const details = response.details.length ? [renderCodeBlock(response.details)] : [];
  const advice = renderFeedbackLines(response.advice);
  // An exception can be raised far from its cause, so the advice on the faulty line goes first.
  if (status === "error" && faultyLines.length && details.length) {
    const introduction = renderParagraph("This is the error that the mistake leads to:");
    verdict.append(...advice, introduction, ...details);
  } else {
    verdict.append(...details, ...advice);
  }
  for (const name of response.blamedDependencies) {
    verdict.append(createElement("p", "", createLink(`exercise-${name}`, `Go to ${name}`)));
  }
  if (response.canTrace) verdict.append(cloneTemplate("trace-button"));
  for (const diagnostic of response.diagnostics) {
    verdict.append(createElement("p", "note", `Also: ${diagnostic}`));
  }
  return verdict;
}

// If `element` is just below the viewport, scroll down only far enough to show its start, so that
// the editor above it remains visible.
function scrollToElementStart(element) {
  const { top, height } = element.getBoundingClientRect();
  const scrollDistance = top + Math.min(height, innerHeight / 3) + 16 - innerHeight;
  if (scrollDistance > 0 && top < innerHeight * 1.5) scrollBy(0, scrollDistance);
}
