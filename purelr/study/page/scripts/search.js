// The search box. It lists the lessons, sections and exercises that contain every term of a query.

const MAX_SEARCH_RESULTS = 30;
const LESSON_TITLE_BONUS = 200;
const HEADING_BONUS = 100;

// Return `text` in lower case, with one space for each run of whitespace, hyphens and underscores,
// and with "is" for "iz", so that -ize matches -ise.
function normalizeSearchText(text) {
  return text.toLowerCase().replace(/[\s_-]+/g, " ").replaceAll("iz", "is");
}

// Return a search entry for each lesson header, section and exercise.
function buildSearchIndex() {
  return selectAll(".lesson > header, .lesson > section, .exercise").map((element) => {
    const lesson = element.closest("article");
    const heading = selectFirst("h1, h2, h3", element).textContent;
    const paragraphs = selectAll("p, td, figcaption", element).map((node) => node.textContent);
    return {
      id: element.id || lesson.id,
      heading,
      lessonTitle: selectFirst("h1", lesson).textContent,
      isLesson: !element.id,
      text: normalizeSearchText([heading, ...paragraphs].join(" ")),
    };
  });
}

// Score `entry` by how often its text contains `query`, with a bonus if its heading does.
function computeRelevance(entry, query) {
  const occurrenceCount = entry.text.split(query).length - 1;
  if (!normalizeSearchText(entry.heading).includes(query)) return occurrenceCount;
  return occurrenceCount + (entry.isLesson ? LESSON_TITLE_BONUS : HEADING_BONUS);
}

// Return the search entries that contain every term of the normalized `query`, most relevant first.
function searchLessons(query) {
  const terms = query.split(" ");
  return buildSearchIndex()
    .filter(({ text }) => terms.every((term) => text.includes(term)))
    .sort((a, b) => computeRelevance(b, query) - computeRelevance(a, query));
}

// Return an <li> that links to the element of a search entry.
function renderSearchResult({ id, heading, lessonTitle, isLesson }) {
  const subtitle = createElement("small", "", isLesson ? "" : lessonTitle);
  return createElement("li", "", createLink(id, heading, subtitle));
}

selectFirst("#search").addEventListener("input", (event) => {
  const query = normalizeSearchText(event.target.value).trim();
  const matches = query ? searchLessons(query) : [];
  const items = matches.slice(0, MAX_SEARCH_RESULTS).map(renderSearchResult);
  selectFirst("#results").replaceChildren(...items);
  const summary = matches.length ? `Places found: ${matches.length}` : "Nothing has these words.";
  selectFirst("#found").textContent = query ? summary : "";
  selectFirst("#contents .parts").hidden = Boolean(query);
  selectFirst("#contents .list").scrollTo(0, 0);
});
