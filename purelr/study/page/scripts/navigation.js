// Shows one view (a lesson, the start or the workbook) at a time, and keeps the URL, the title and
// the table of contents in sync with it. The other views are hidden="until-found", so that the
// browser's find-in-page still searches them.

const LAST_LESSON_KEY = "reading"; // in `storage`
const SCROLL_DEBOUNCE_MS = 150;

const views = selectAll("main > article");
const tableOfContents = selectFirst("#contents");
const siteTitle = document.title;
let currentView = null;

// Show `view`, hide the other views, and update the title and the table of contents. If `view` is
// a lesson, store it as the last one opened.
function showView(view) {
  if (view === currentView) return;
  currentView = view;
  for (const article of views) {
    if (article === view) article.removeAttribute("hidden");
    else article.setAttribute("hidden", "until-found");
  }
  const title = selectFirst("h1", view).textContent;
  document.title = view.id === "start" ? siteTitle : `${title} · purelr`;
  selectFirst("#whereabouts").textContent = view.id === "start" ? "" : title;
  for (const link of selectAll("a", tableOfContents)) {
    link.ariaCurrent = link.hash === `#${view.id}` ? "page" : null;
  }
  scrollToCurrentLink();
  if (view.classList.contains("lesson")) storage.set(LAST_LESSON_KEY, view.id);
  updateContinueLink();
}

// Scroll the table of contents to the link of the current view.
function scrollToCurrentLink() {
  selectFirst("[aria-current]", tableOfContents)?.scrollIntoView({ block: "nearest" });
}

// Point the start view's main link at the last lesson that was open, if there is one.
function updateContinueLink() {
  const lesson = views.find((view) => view.id === storage.get(LAST_LESSON_KEY));
  if (!lesson) return;
  const link = selectFirst("#begin");
  link.href = `#${lesson.id}`;
  link.textContent = `Continue: ${selectFirst("h1", lesson).textContent}`;
}

// Return the element that the URL's fragment identifies, or null.
const getHashTarget = () => document.getElementById(location.hash.slice(1));

// Make `element` focusable and focus it, so that Tab and screen readers continue from there.
function focusElement(element, options) {
  element.tabIndex = -1;
  element.focus(options);
}

// Show the view for the URL's fragment, and scroll to the saved position or else to the fragment's
// element. With `moveFocus`, focus that element, or the view's heading if the element is the view.
function navigateToHash({ moveFocus }) {
  const target = getHashTarget();
  const view = target?.closest("main > article") ?? views[0];
  const isInnerTarget = view.contains(target) && target !== view;
  showView(view);
  if (history.state) scrollTo(0, history.state.top);
  else if (isInnerTarget) target.scrollIntoView();
  else scrollTo(0, 0);
  if (moveFocus) {
    focusElement(isInnerTarget ? target : selectFirst("h1", view), { preventScroll: true });
  }
}

// Store the scroll position in the history entry, so that Back, Forward and Reload restore it.
function saveScrollPosition() {
  history.replaceState({ top: scrollY }, "");
}

// Show `view`, and add a history entry for it unless the URL's fragment already points into it.
function navigateToView(view) {
  // Following a link into a hidden view also calls this, after the URL has changed.
  if (!view.contains(getHashTarget())) {
    saveScrollPosition();
    history.pushState(null, "", `#${view.id}`);
  }
  showView(view);
}

for (const view of views) view.addEventListener("beforematch", () => navigateToView(view));

// A browser cannot scroll to a hidden element, so scrollIntoView is patched to show its view first.
const nativeScrollIntoView = Element.prototype.scrollIntoView;
Element.prototype.scrollIntoView = function (options) {
  const hiddenView = this.closest("main > article[hidden]");
  if (hiddenView) navigateToView(hiddenView);
  nativeScrollIntoView.call(this, options);
};

let scrollTimer;
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(saveScrollPosition, SCROLL_DEBOUNCE_MS);
});
// A pending save belongs to the previous history entry.
addEventListener("popstate", () => clearTimeout(scrollTimer));
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link && link.hash !== location.hash) saveScrollPosition();
});
addEventListener("hashchange", () => navigateToHash({ moveFocus: true }));
tableOfContents.addEventListener("click", (event) => {
  if (event.target.closest("a") && tableOfContents.matches(":popover-open")) {
    tableOfContents.hidePopover();
  }
});
tableOfContents.addEventListener("toggle", scrollToCurrentLink);
addActionListener(document, "skip", () => focusElement(selectFirst("h1", currentView)));
navigateToHash({ moveFocus: false });
