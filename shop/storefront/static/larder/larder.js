// Pages work without this file. It makes them quicker, and keeps the shopper's place.
"use strict";

const search = document.querySelector(".search");
search.q.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    search.requestSubmit();
  }
});
// A list can be longer than an address may be.
const searchAction = search.action;
search.addEventListener("submit", () => {
  const isList = search.q.value.trim().includes("\n") || search.q.value.length > 300;
  search.method = isList ? "post" : "get";
  search.action = isList ? search.dataset.listAction : searchAction;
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
    value: focused.name === "change" ? focused.value : "",
    scroll: document.querySelector(".lines")?.scrollTop ?? 0,
  };
});
document.addEventListener("htmx:afterSwap", () => {
  document.querySelector(".lines")?.scrollTo({ top: place.scroll });
  if (!place.region || !place.value || place.region.contains(document.activeElement)) return;
  const same = place.region.querySelector(`[value="${place.value}"]`);
  (same ?? place.region.querySelector("button, a"))?.focus({ preventScroll: true });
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

for (const current of document.querySelectorAll(".days :checked, .aisles [aria-current]")) {
  const strip = current.closest(".days, .aisles");
  strip.scrollLeft = current.getBoundingClientRect().left - strip.getBoundingClientRect().left - 48;
}
