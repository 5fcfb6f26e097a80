// Converts between the editors' texts and a workbook.py.
//
// `course` is a CourseData, and `section` a SectionData (see exercises.py). The page shows the task
// above the editor, so an editor omits the section's heading comment and docstring, and the file
// includes them.

const HEADING_PATTERN = /^# \d+\. .*\(\S+ points?\)/;
const MULTILINE_HEADING_PATTERN = new RegExp(HEADING_PATTERN.source, "m");

// Return `answer` with `heading` above it, unless it has a heading, and `docstring` after
// `signature`, unless the body has a docstring or is not indented by four spaces.
function insertHeadingAndDocstring({ heading, signature, docstring }, answer) {
  let code = answer.trimEnd().replace(/^\n+/, "");
  const hasHeading = HEADING_PATTERN.test(code);
  const signatureStart = `\n${code}`.indexOf(`\n${signature}`);
  const bodyStart = signatureStart + signature.length;
  const body = code.slice(bodyStart);
  const firstCodeLine = body.split("\n").find((line) => !/^\s*(#|$)/.test(line)) ?? "";
  // The docstring is indented by four spaces, so it is valid only above a body that is too.
  if (signatureStart >= 0 && /^ {4}[^\s"']/.test(firstCodeLine)) {
    code = code.slice(0, bodyStart) + docstring + body;
  }
  return hasHeading ? code : `${heading}\n${code}`;
}

// Return `code` without `heading` and `docstring`. Each is removed only if it is unmodified.
function removeHeadingAndDocstring({ heading, signature, docstring }, code) {
  const text = code.replace(signature + docstring, () => signature);
  return (text.startsWith(`${heading}\n`) ? text.slice(heading.length + 1) : text).trimEnd();
}

// Return the text of workbook.py. `answers` is parallel to `course.sections`, and the strings in
// `extraCode` go at the end.
function joinWorkbook(course, preamble, answers, extraCode) {
  const hasDocstring = /^\s*("""|''')/.test(preamble);
  const header = hasDocstring ? preamble : `${course.docstring}\n\n${preamble}`;
  const sections = course.sections.map((section, index) =>
    insertHeadingAndDocstring(section, answers[index]),
  );
  return [header.trimEnd(), ...sections, ...extraCode].join("\n\n\n") + "\n";
}

// Whether the code `a` and `b` is equal apart from comments, docstrings and whitespace.
function isSameCode(a, b) {
  const normalizeCode = (code) =>
    code
      .replace(TOKEN_PATTERN, (token) => (/^(#|"""|''')/.test(token) ? "" : token))
      .replace(/\s/g, "");
  return normalizeCode(a) === normalizeCode(b);
}

// Return the offset in `text` of the first of the comment and decorator lines directly above the
// def line at `defStart`, or `defStart` if there are none.
function findDefinitionStart(text, defStart) {
  let start = defStart;
  while (start > 1) {
    const previousLineStart = text.lastIndexOf("\n", start - 2) + 1;
    if (!"#@".includes(text[previousLineStart])) break;
    start = previousLineStart;
  }
  return start;
}

// Return { name, start } for each top-level def of one of `names` in `text`, from `startOffset` on.
// `start` is the offset of its heading, or else of its definition. A def in a string is ignored.
function findExerciseStarts(text, names, startOffset = 0) {
  const starts = [];
  let headingStart = null;
  for (const token of tokenizeCode(text, startOffset)) {
    // A docstring that contains a heading is unterminated, so tokenizing restarts at that heading.
    if (token.text.startsWith('"""')) {
      const headingOffset = token.text.search(MULTILINE_HEADING_PATTERN);
      if (headingOffset > 0) {
        return [...starts, ...findExerciseStarts(text, names, token.start + headingOffset)];
      }
    }
    const lineStart = text.lastIndexOf("\n", token.start) + 1;
    if (token.kind === "comment" && lineStart === token.start && HEADING_PATTERN.test(token.text)) {
      headingStart = lineStart;
    } else if (token.kind === "name" && names.includes(token.text) && text[lineStart] === "d") {
      const start = Math.min(headingStart ?? Infinity, findDefinitionStart(text, lineStart));
      starts.push({ name: token.text, start });
      headingStart = null;
    }
  }
  return starts;
}

// Return { preamble, answers } for the text of a workbook.py. `answers` maps names to code.
//
// No code is dropped: the preamble is everything before the first exercise, other code stays with
// the exercise above it, and definitions with the same name are concatenated.
function splitWorkbook(course, fileText) {
  const text = fileText.replace(/\r\n?/g, "\n");
  const sectionsByName = new Map(course.sections.map((section) => [section.name, section]));
  const starts = findExerciseStarts(text, [...sectionsByName.keys()]);
  const answers = new Map();
  starts.forEach(({ name, start }, index) => {
    const code = removeHeadingAndDocstring(
      sectionsByName.get(name),
      text.slice(start, starts[index + 1]?.start),
    );
    answers.set(name, answers.has(name) ? `${answers.get(name)}\n\n\n${code}` : code);
  });
  const header = text.slice(0, starts[0]?.start);
  const preamble = header.slice(header.startsWith(course.docstring) ? course.docstring.length : 0);
  return { preamble: preamble.trim(), answers };
}
