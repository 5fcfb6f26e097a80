// Tokenizes Python code and highlights its syntax. A token's kind is also its CSS class.

const PYTHON_KEYWORDS =
  "False None True and as assert break class continue def del elif else except finally for " +
  "from global if import in is lambda nonlocal not or pass raise return try while with yield";
const TOKEN_PATTERN = new RegExp(
  [
    String.raw`(?<doc>"""[^]*?"""|'''[^]*?''')`,
    String.raw`(?<comment>#.*)`,
    String.raw`(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
    String.raw`(?<name>(?<=\bdef +)\w+)`,
    String.raw`\b(?<keyword>${PYTHON_KEYWORDS.replaceAll(" ", "|")})\b`,
    String.raw`\b(?<number>[0-9][0-9_.]*(?:e-?[0-9]+)?)`,
  ].join("|"),
  "g",
);

// Yield { kind, text, start } for each match of TOKEN_PATTERN in `code`, from `startOffset` on.
function* tokenizeCode(code, startOffset = 0) {
  for (const match of code.slice(startOffset).matchAll(TOKEN_PATTERN)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    yield { kind, text: match[0], start: startOffset + match.index };
  }
}

// Return an array of nodes for each line of `code`: a <span> for a token, a string for other text.
function highlightCode(code) {
  const lines = [[]];
  let offset = 0;
  // Append `text` to `lines`, in a <span> of class `kind` if specified, and advance `offset`.
  function appendText(text, kind) {
    text.split("\n").forEach((chunk, index) => {
      if (index > 0) lines.push([]);
      if (chunk) lines.at(-1).push(kind ? createElement("span", kind, chunk) : chunk);
    });
    offset += text.length;
  }
  for (const token of tokenizeCode(code)) {
    appendText(code.slice(offset, token.start));
    appendText(token.text, token.kind);
  }
  appendText(code.slice(offset));
  return lines;
}

// Highlight the <pre> element `listing` in place. Each of its lines of code has the class "row".
function highlightListing(listing) {
  const rows = selectAll(".row", listing);
  const lines = highlightCode(rows.map((row) => row.textContent).join(""));
  rows.forEach((row, index) => row.replaceChildren(...lines[index], "\n"));
}

selectAll("pre").forEach(highlightListing);
