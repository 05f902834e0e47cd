// The promotion's form: presets, the picker's chips, and asking for the preview.
const form = document.getElementById("promotion");
const chosen = document.getElementById("chosen");
const stale = document.getElementById("stale");
const PRESET_FIELDS = ["percent", "amount", "buy", "pay", "min_spend"];

// A preset replaces only what another preset put there.
const isNew = "new" in form.dataset;
const typed = new Set(isNew ? [] : PRESET_FIELDS.filter((name) => form.elements[name].value));
let unsaved = false;

function applyPreset(radio) {
  const values = new URLSearchParams(radio.dataset.preset);
  for (const name of PRESET_FIELDS) {
    if (!typed.has(name)) form.elements[name].value = values.get(name) ?? "";
  }
}

function twins(box, within) {
  const boxes = [...within.querySelectorAll("[type=checkbox]")];
  return boxes.filter((other) => other.name === box.name && other.value === box.value);
}

// A match that is ticked becomes a chip, which outlasts the search.
function keepChoice(box) {
  const chips = twins(box, chosen);
  if (box.checked && !chips.length) chosen.append(box.closest("li").cloneNode(true));
  for (const twin of twins(box, form)) twin.checked = box.checked;
  if (!box.checked) {
    if (chosen.contains(box)) form.elements.q.focus({ preventScroll: true });
    for (const chip of chips) chip.closest("li").remove();
  }
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "q") return;
  if (target.name === "kind") applyPreset(target);
  else if (target.type === "checkbox") keepChoice(target);
  else typed.add(target.name);
  unsaved = true;
  htmx.trigger("#preview", "edited");
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.name === "q") event.preventDefault();
});

form.addEventListener("htmx:afterSwap", () => {
  for (const box of form.querySelectorAll("#found [type=checkbox]")) {
    box.checked = twins(box, chosen).length > 0;
  }
  const suggestion = form.querySelector("[data-name]")?.dataset.name ?? "";
  if (!form.elements.name.value) form.elements.name.placeholder = suggestion;
});

// Someone who has been signed out is redirected, and that page is no preview.
form.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const asked = new URL(detail.pathInfo.requestPath, location).pathname;
  if (new URL(detail.xhr.responseURL).pathname !== asked) {
    detail.shouldSwap = false;
    detail.isError = true;
  }
});
form.addEventListener("htmx:afterRequest", ({ detail }) => (stale.hidden = detail.successful));

// A second click on Save would add the promotion twice.
let saving = false;
form.addEventListener("submit", (event) => {
  if (saving) event.preventDefault();
  saving = true;
  unsaved = false;
  setTimeout(() => (saving = false), 5000);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
