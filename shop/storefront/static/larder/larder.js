// Pages work without this file. It makes them quicker, and keeps the shopper's place.
"use strict";

// The search box is a combobox: focus stays in it while the arrow keys move through its options.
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

// htmx would send the button that was tapped last, not the one that each queued request is for.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const button = detail.triggeringEvent?.submitter;
  if (button?.name) detail.parameters[button.name] = button.value;
});

// A change replaces the stepper and the cart's lines: put focus and scroll back.
let place;
document.addEventListener("htmx:beforeSwap", () => {
  const focused = document.activeElement;
  place = {
    region: focused.closest("#cart, #offers, [data-slot]:not(#offers *)"),
    value: focused.name === "change" ? focused.value.split(":", 2).join(":") : "",
    scroll: document.querySelector(".lines")?.scrollTop ?? 0,
  };
});
document.addEventListener("htmx:afterSwap", () => {
  document.querySelector(".lines")?.scrollTo({ top: place.scroll });
  if (!place.region || !place.value || place.region.contains(document.activeElement)) return;
  const same = place.region.querySelector(`[value="${place.value}"]`);
  (same ?? place.region.querySelector("button, a"))?.focus({ preventScroll: true });
});

// A tile's menu closes as menus do.
const openMenu = () => document.querySelector(".more[open]");
document.addEventListener("click", ({ target }) => {
  if (!target.closest(".more")) openMenu()?.removeAttribute("open");
});
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  openMenu()?.firstElementChild.focus();
  openMenu()?.removeAttribute("open");
});

const notices = document.querySelector("#notices");
for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(failure, () => {
    const notice = document.createElement("p");
    notice.className = "notice error";
    notice.textContent = notices.dataset.failure;
    notices.replaceChildren(notice);
  });
}
notices.addEventListener("click", ({ target }) => {
  if (!target.closest("button")) notices.replaceChildren();
});

// On a phone the cart is a sheet; without a script its handle leads to the cart's page.
const handle = document.querySelector(".sheet-handle");
if (handle) {
  const setOpen = (open) => handle.setAttribute("aria-expanded", open);
  setOpen(false);
  handle.addEventListener("click", (event) => {
    event.preventDefault();
    setOpen(handle.getAttribute("aria-expanded") === "false");
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false));
}

for (const current of document.querySelectorAll(".days :checked, :is(.aisles, .samples) [aria-current]")) {
  const strip = current.closest(".days, .aisles, .samples form");
  const [inner, outer] = [current.getBoundingClientRect(), strip.getBoundingClientRect()];
  if (inner.right > outer.right) strip.scrollLeft = inner.left - outer.left - 48;
}
