// Helpers for the DOM and for embedded data. All the scripts share one global scope.

// Return the first descendant of `root` that matches the CSS `selector`, or null.
const selectFirst = (selector, root = document) => root.querySelector(selector);
// Return an array of the descendants of `root` that match the CSS `selector`.
const selectAll = (selector, root = document) => [...root.querySelectorAll(selector)];

// Return a new `tagName` element with `className` and `children`. A string child becomes a text
// node, so student input is never parsed as HTML.
function createElement(tagName, className, ...children) {
  const element = document.createElement(tagName);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// Return a link to the element with the id `targetId`.
function createLink(targetId, ...children) {
  return Object.assign(createElement("a", "", ...children), { href: `#${targetId}` });
}

// Return a copy of the content of the <template> with this `id`.
const cloneTemplate = (id) => document.getElementById(id).content.cloneNode(true);

// Return the parsed content of the JSON <script> with this `id`.
const readEmbeddedJson = (id) => JSON.parse(document.getElementById(id).textContent);

// Return the bytes that the string `base64` encodes, as a Uint8Array.
const decodeBase64 = (base64) =>
  Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));

// Call `listener` when a button under `root` whose `data-do` equals `action` is clicked.
function addActionListener(root, action, listener) {
  root.addEventListener("click", (event) => {
    if (event.target.closest(`[data-do="${action}"]`)) listener();
  });
}
