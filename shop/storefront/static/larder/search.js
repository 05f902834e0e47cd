// The search box. Focus stays in it while the arrow keys move through its suggestions.

const search = document.querySelector(".search");
const suggestions = search.querySelector("#suggestions");
const isList = () => search.q.value.trim().includes("\n") || search.q.value.length > 300;
const activeOption = () => suggestions.querySelector("[aria-selected]");
const activate = (option) => {
  activeOption()?.removeAttribute("aria-selected");
  option?.setAttribute("aria-selected", true);
  search.q.setAttribute("aria-activedescendant", option?.id ?? "");
};
const showSuggestions = (wanted) => {
  suggestions.hidden = !(wanted && suggestions.children.length && !isList());
  activate(null);
};
Object.assign(search.q, { ariaAutoComplete: "list", ariaHasPopup: "listbox" });
search.q.setAttribute("aria-controls", suggestions.id);
search.q.addEventListener("input", () => {
  showSuggestions(!suggestions.hidden);
  if (!isList()) htmx.trigger(suggestions, "typed");
});
search.q.addEventListener("blur", () => showSuggestions(false));
suggestions.addEventListener("htmx:afterSwap", () => showSuggestions(document.activeElement === search.q));
suggestions.addEventListener("mousedown", (event) => event.preventDefault());
// A suggestion that does not come is no failure to report.
for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  suggestions.addEventListener(failure, (event) => event.stopPropagation());
}
search.q.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (event.key === "Escape") {
    showSuggestions(false);
  } else if (step && suggestions.children.length && !isList()) {
    event.preventDefault();
    if (suggestions.hidden) showSuggestions(true);
    const stops = [null, ...suggestions.children];
    activate(stops.at((stops.indexOf(activeOption()) + step) % stops.length));
  } else if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    if (activeOption()) activeOption().click();
    else search.requestSubmit();
  }
});
// A list can be longer than an address may be.
const searchAction = search.action;
search.addEventListener("submit", () => {
  search.method = isList() ? "post" : "get";
  search.action = isList() ? search.dataset.listAction : searchAction;
  search.csrfmiddlewaretoken.disabled = !isList();
});
