// Thumbs, mutes and "More papers" without leaving the page, and keys. All works without this too.
"use strict";

const trouble = document.getElementById("trouble");

// The answer, or null after saying what went wrong.
async function ask(address, options) {
  trouble.textContent = "";
  try {
    const answer = await fetch(address, options);
    if (answer.ok) return answer;
    trouble.textContent = (await parsed(answer)).getElementById("cause").textContent;
  } catch {
    trouble.textContent = "The service did not answer. Try again in a moment.";
  }
  return null;
}

async function parsed(answer) {
  return new DOMParser().parseFromString(await answer.text(), "text/html");
}

function showThumb(item, thumb) {
  const more = item.querySelector(".more");
  item.dataset.state = thumb;
  more.value = thumb === "more" ? "undo" : "more";
  more.setAttribute("aria-pressed", thumb === "more");
}

// Every paper here by that author shrinks, or comes back.
function showMute(author, isMuted) {
  for (const button of document.querySelectorAll(".item [name=mute]")) {
    const item = button.closest(".item");
    if (button.value !== author || item.dataset.state === "less") continue;
    const undo = item.querySelector(".gone button");
    item.toggleAttribute("data-muted", isMuted);
    item.querySelector(".gone b").textContent = isMuted ? `Muted ${author}:` : "Less like";
    [undo.name, undo.value] = isMuted ? ["unmute", author] : ["thumb", "undo"];
  }
}

document.addEventListener("submit", async (event) => {
  const item = event.target.closest(".item");
  if (!item) return;
  event.preventDefault();
  const { name, value } = event.submitter;
  const body = new URLSearchParams(new FormData(event.target));
  body.set(name, value);
  if (!(await ask("?", { method: "POST", body, headers: { "X-In-Place": "1" } }))) return;
  const hadFocus = item.contains(document.activeElement);
  if (name === "thumb") showThumb(item, value);
  else showMute(value, name === "mute");
  // The button that was pressed may be hidden now, and would take the focus with it.
  if (hadFocus && !event.submitter.offsetParent) item.focus({ preventScroll: true });
});

async function showMore() {
  const rest = document.querySelector(".rest");
  const link = rest?.querySelector("a");
  if (!link || rest.ariaBusy) return;
  rest.ariaBusy = "true";
  const answer = await ask(link.href);
  const page = answer && (await parsed(answer));
  rest.ariaBusy = null;
  if (!page) return;
  const items = page.querySelectorAll(".item");
  document.querySelector(".items").append(...items);
  rest.replaceWith(page.querySelector(".rest"));
  items[0]?.focus();
}

document.addEventListener("click", (event) => {
  if (!event.target.matches(".rest a") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showMore();
});

const BUTTON_OF_KEY = {
  a: ".abstract summary",
  o: "h2 a",
  m: ".more",
  l: ".less",
  u: ".gone button, .more[aria-pressed=true]",
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const item = event.target.closest(".item");
  if (event.key === "j") {
    const next = item ? item.nextElementSibling : document.querySelector(".item");
    if (next) next.focus();
    else showMore();
  } else if (event.key === "k") {
    item?.previousElementSibling?.focus();
  } else if (item && event.key in BUTTON_OF_KEY && !event.repeat) {
    const buttons = [...item.querySelectorAll(BUTTON_OF_KEY[event.key])];
    buttons.find((button) => button.offsetParent)?.click();
  }
});

document.querySelector(".keys").hidden = !document.querySelector(".item");
