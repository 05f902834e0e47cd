// Pages work without any script. This one keeps the shopper's place, and runs menus and the sheet.

const CONTROLS = "a, button, summary, input:not([type='hidden'])";

// "Add 3" becomes the plus of the same product.
const identity = (control) =>
  control.matches("button")
    ? control.value.split(":", 2).join(":") || control.textContent
    : control.id || control.getAttribute("href") || control.ariaLabel || control.textContent;
const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);

// An answer replaces steppers, cart and offers: put focus, scroll and what was typed back.
document.addEventListener("swapping", () => {
  const focused = document.activeElement;
  const around = ancestors(focused);
  const item = focused.closest("li");
  const position = item ? [...item.parentElement.children].indexOf(item) : -1;
  const scroll = document.querySelector(".lines")?.scrollTop;
  const code = document.querySelector(".codes[open] #code")?.value;

  const restore = () => {
    document.querySelector(".lines")?.scrollTo({ top: scroll });
    const codes = document.querySelector(".codes");
    if (codes && code !== undefined) {
      codes.open = true;
      if (!codes.querySelector("p")) codes.querySelector("#code").value = code;
    }
    if (focused.isConnected) return;
    const region = around.find((element) => element.isConnected);
    const controls = [...region.querySelectorAll(CONTROLS)].filter((each) => each.checkVisibility());
    // If its product has gone, the next one's name: a further key press must change nothing.
    const successor =
      controls.find((control) => identity(control) === identity(focused)) ??
      region.querySelectorAll("li .what a")[position] ??
      controls[0] ??
      document.querySelector("#main");
    successor.focus({ preventScroll: true });
    if (successor.matches(":focus-visible")) successor.scrollIntoView({ block: "nearest" });
  };
  document.addEventListener("swapped", restore, { once: true });
});

// A tile's menu closes as menus do.
const openMenu = () => document.querySelector(".more[open]");
for (const event of ["click", "focusin"]) {
  document.addEventListener(event, ({ target }) => {
    if (!openMenu()?.contains(target)) openMenu()?.removeAttribute("open");
  });
}
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  openMenu()?.firstElementChild.focus();
  openMenu()?.removeAttribute("open");
});

// On a phone the cart is a sheet; without a script its handle leads to the cart's page.
const handle = document.querySelector(".sheet-handle");
if (handle) {
  const side = handle.parentElement;
  const isOpen = () => handle.ariaExpanded === "true";
  const toggle = (event) => {
    event.preventDefault();
    handle.ariaExpanded = !isOpen();
  };
  Object.assign(handle, { role: "button", ariaExpanded: false });
  handle.addEventListener("click", toggle);
  handle.addEventListener("keydown", (event) => event.key === " " && toggle(event));
  document.querySelector(".scrim").addEventListener("click", toggle);
  document.querySelector(".skip[href='#side']").addEventListener("click", (event) => {
    if (!handle.checkVisibility()) return;
    handle.focus();
    toggle(event);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !isOpen()) return;
    handle.ariaExpanded = false;
    handle.focus();
  });
  // It must not cover what has focus.
  document.addEventListener("focusin", ({ target }) => {
    if (!side.contains(target) && !target.closest("#notices")) handle.ariaExpanded = false;
  });
}

// A browser leaves what has focus half out of a strip.
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(":is(.aisles, .samples, .forgotten, .choices, .days) :focus-visible")) return;
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

for (const current of document.querySelectorAll(".days :checked, :is(.aisles, .samples) [aria-current]")) {
  const strip = current.closest(".days, .aisles, .samples form");
  const [inner, outer] = [current.getBoundingClientRect(), strip.getBoundingClientRect()];
  if (inner.right > outer.right) strip.scrollLeft = inner.left - outer.left - 48;
}
