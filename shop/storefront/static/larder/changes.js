// Sends each `form[data-queue]` in the background, one at a time and in the order tapped.
// A change is sent until it is answered. Its key lets the server count it only once.

const TRY_AGAIN = [429, 502, 503, 504];
const SIGNED_OUT = 409;
const PATIENCE = 20_000;
const FIRST_PAUSE = 300;
// How long a complaint is safe from being cleared by the next answer.
const READING_TIME = 8_000;

const notices = document.querySelector("#notices");
const trouble = document.querySelector("#trouble");
const otherTabs = new BroadcastChannel("cart");
const waiting = [];
let line = Promise.resolve();
let held; // the click or submit that waits for the changes before it

const words = (name) => document.querySelector(`#words-${name}`).content.cloneNode(true);
const shownCart = () => document.querySelector("#cart-shown")?.value;
const whoFor = () => ({ "Page-For": document.body.dataset.user });
const firstOf = (events, milliseconds) =>
  new Promise((resolve) => {
    const signal = AbortSignal.timeout(milliseconds);
    signal.addEventListener("abort", resolve);
    for (const event of events) addEventListener(event, resolve, { signal });
  });

function report(state) {
  if (trouble.dataset.state !== state) trouble.replaceChildren(state && words(state));
  trouble.dataset.state = state;
  if (state) held = null;
}

// Keeps the newest answer's notices, and recent complaints that it does not repeat.
function tidyNotices() {
  const all = [...notices.children];
  const fresh = all.filter((notice) => !notice.shownAt);
  for (const notice of all) {
    const isComplaint = notice.matches(".error, .warning");
    if (fresh.includes(notice)) {
      notice.shownAt = Date.now();
      if (isComplaint) held = null;
    } else if (
      !isComplaint ||
      Date.now() - notice.shownAt > READING_TIME ||
      fresh.some((other) => other.textContent === notice.textContent)
    ) {
      notice.remove();
    }
  }
}

function reportFailure() {
  notices.append(words("failed"));
  tidyNotices();
}

// A button that is replaced between press and release gets no click, so answers wait for it.
let released;
const press = (events) => (released = firstOf([...events, "blur"], PATIENCE).then(() => firstOf([], 0)));
addEventListener("pointerdown", () => press(["pointerup", "pointercancel", "contextmenu"]));
addEventListener("keydown", ({ key }) => key === " " && press(["keyup"]));

async function show(response, html) {
  await released;
  document.dispatchEvent(new Event("swapping"));
  htmx.swap(document.body, html, { swapStyle: "none" });
  document.dispatchEvent(new Event("swapped"));
  const events = JSON.parse(response.headers.get("HX-Trigger") ?? "{}");
  for (const event of Object.keys(events)) htmx.trigger(document.body, event);
}

// Gives nothing if the shop could not be reached.
async function request(url, body) {
  const headers = { ...whoFor(), "HX-Request": "true", "Cart-Shown": shownCart() ?? "" };
  const signal = AbortSignal.timeout(PATIENCE);
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers, signal });
    return TRY_AGAIN.includes(response.status) ? null : { response, html: await response.text() };
  } catch {
    return null;
  }
}

async function catchUp() {
  const { response, html } = (await request(document.querySelector("#change").dataset.now)) ?? {};
  if (response?.status === SIGNED_OUT) report("signed-out");
  else if (response?.ok) report("");
  if (response?.status === 200) await show(response, html);
}

async function deliver({ url, body }) {
  let answer;
  for (let pause = FIRST_PAUSE; !(answer = await request(url, body)); pause = Math.min(2 * pause, 8_000)) {
    if (pause > FIRST_PAUSE) report("offline"); // one lost request is no news
    await firstOf(["online"], pause);
  }
  const { response, html } = answer;
  report(response.status === SIGNED_OUT ? "signed-out" : "");
  if (response.ok && !response.redirected) {
    await show(response, html);
    tidyNotices();
    otherTabs.postMessage("changed");
  } else if (response.status !== SIGNED_OUT) {
    reportFailure();
    await catchUp();
  }
}

function enqueue(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  body.set("key", Math.ceil(Math.random() * Number.MAX_SAFE_INTEGER));
  const change = { url: form.action, body, button };
  waiting.push(change);
  button?.classList.add("waiting");
  line = line
    .then(() => deliver(change))
    .catch(reportFailure)
    .then(() => {
      waiting.shift();
      if (!waiting.some((other) => other.button === button)) button?.classList.remove("waiting");
      if (waiting.length) return;
      held?.();
      held = null;
    });
}

// Leaving waits for the changes. While they are stuck, the browser asks instead.
function hold(event, action) {
  if (!waiting.length || trouble.dataset.state) return false;
  event.preventDefault();
  held = action;
  return true;
}

let lastSubmit = {};
document.addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp } = event;
  // Signing in from another tab changes the token. Other forms may be another account's, and fail.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token && form.matches("[data-queue], .search")) form.csrfmiddlewaretoken.value = token;
  if (form.matches("[data-queue]")) {
    event.preventDefault();
    enqueue(form, submitter);
  } else if (!hold(event, () => form.requestSubmit(submitter)) && form.method === "post") {
    const isDoubleTap = submitter === lastSubmit.submitter && timeStamp - lastSubmit.timeStamp < 1_000;
    if (isDoubleTap) event.preventDefault();
    else lastSubmit = { submitter, timeStamp };
  }
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);
  if (link && isPlain) hold(event, () => location.assign(link.href));
});
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());

// The cart may have changed while this page was out of sight, or behind the Back button.
if (shownCart() !== undefined) {
  const check = () => document.hidden || (line = line.then(catchUp).catch(reportFailure));
  const cameBack = performance.getEntriesByType("navigation")[0].type === "back_forward";
  otherTabs.addEventListener("message", check);
  document.addEventListener("visibilitychange", check);
  addEventListener("focus", check);
  if (cameBack) check();
}

// htmx itself only reads: suggestions, the checkout's total, the offers.
document.addEventListener("htmx:configRequest", ({ detail }) => Object.assign(detail.headers, whoFor()));
for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail }) => {
    if (detail.xhr.status === SIGNED_OUT) report("signed-out");
    else reportFailure();
  });
}

tidyNotices();
notices.addEventListener("click", ({ target }) => {
  if (!target.closest("a, button")) target.closest(".notice")?.remove();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && notices.replaceChildren());
