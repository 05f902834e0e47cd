// The theme opens its menu, filters and account links from elements that a keyboard cannot reach.
const CLICKABLE = "[x-on\\:click]:is(span, a:not([href]), div.cursor-pointer)";

document.addEventListener("DOMContentLoaded", () => {
  for (const element of document.querySelectorAll(CLICKABLE)) {
    element.role = "button";
    element.tabIndex = 0;
  }
});

document.addEventListener("keydown", (event) => {
  if (["Enter", " "].includes(event.key) && event.target.matches(CLICKABLE)) {
    event.preventDefault();
    event.target.click();
  }
});
