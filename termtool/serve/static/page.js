// The server draws every pane. This fetches those that a link changes, and saves codes.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const PANES = ["rows", "lines", "text"];
const GONE = "The server does not answer. Start termtool serve again, and open the address that it prints.";
let asking, shownAddress = location.href, saving = Promise.resolve(), unsaved = 0;

function say(text, stoppable) {
  const status = one("#status");
  status.replaceChildren(text ?? "");
  status.hidden = !text;
  if (stoppable) status.append(Object.assign(document.createElement("button"), {textContent: "Stop (Esc)", onclick: stop}));
}

function stop() {
  if (!asking) return;
  asking.abort();
  say("Stopped. A filter or a rarer word makes a question quicker.");
}

// `keeps` names the panes that stay. `history` is pushState, replaceState, or nothing for Back.
async function go(address, keeps = "", history = "pushState") {
  asking?.abort();
  const own = asking = new AbortController(), slow = setTimeout(() => own.signal.aborted || say("Working…", true), 400);
  try {
    if (!keeps.includes("lines")) await saving;
    const response = await fetch(address, {headers: {"Accept": "text/html", "Termtool-Keep": keeps}, signal: own.signal});
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (history) window.history[history](null, "", address);
    shownAddress = location.href;
    document.title = page.title;
    const changed = PANES.filter(name => !keeps.includes(name));
    if (keeps && one(".panes", page)) changed.forEach(name => one(`#${name}`).replaceWith(one(`#${name}`, page)));
    else document.body.replaceChildren(...page.body.childNodes);
    if (!unsaved && !one("#status").dataset.kept) say();
    settle(changed);
    if (keeps && innerWidth < 1000 && history === "pushState") one(`#${changed[0]}`).scrollIntoView();
    return true;
  } catch (error) {
    if (!own.signal.aborted) say(GONE);
  } finally {
    clearTimeout(slow);
    if (asking === own) asking = null;
  }
}

// Bring what is chosen into view in each new pane.
function settle(panes) {
  const text = one("#text article"), wide = innerWidth >= 1000;
  if (wide) panes.forEach(name => one(`#${name} :is(td, .line) > [aria-current]`)?.scrollIntoView({block: "nearest"}));
  if (text) {
    const {at, on} = text.dataset;
    const here = all("p[data-line]", text).find(p => at ? +p.dataset.start <= at && at < +p.dataset.end : on && p.dataset.line === on);
    here?.classList.add("here");
    const marks = here ? all("mark", here) : [], part = at && here ? (at - here.dataset.start) / (here.dataset.end - here.dataset.start) : 0;
    // A long paragraph may hold many hits, so the eye is led to the one nearest to the token.
    const height = mark => mark.getBoundingClientRect().top, box = here?.getBoundingClientRect();
    const guess = box && box.top + part * box.height;
    const top = marks.map(height).sort((a, b) => Math.abs(a - guess) - Math.abs(b - guess))[0] ?? guess;
    if (here) text.scrollTop += top - text.getBoundingClientRect().top - text.clientHeight / 3;
  }
  if (panes.includes("rows")) one("[data-focus]")?.focus();
  watch();
}

// An element with data-load gives way to what that address holds, once it comes into view.
const nearing = new IntersectionObserver(entries => entries.filter(each => each.isIntersecting).forEach(async ({target}) => {
  nearing.unobserve(target);
  const response = await fetch(target.dataset.load).catch(() => null), body = await response?.text();
  if (!response?.ok) return target.textContent = response ? JSON.parse(body).error : GONE;
  const text = target.closest("article"), next = target.nextElementSibling, before = next?.getBoundingClientRect().top;
  target.replaceWith(document.createRange().createContextualFragment(body));
  if (text && next) text.scrollTop += next.getBoundingClientRect().top - before;  // the reader's place stays still
  watch();
}));
const watch = () => { nearing.disconnect(); all("[data-load]").forEach(each => nearing.observe(each)); };

function choose(link, history) {
  all(":is(td, .line) > [aria-current]", link.closest("section")).forEach(other => other.removeAttribute("aria-current"));
  link.setAttribute("aria-current", "true");
  return go(link.href, link.dataset.keeps, history);
}

// Down or up the lines, or else the rows.
async function step(by) {
  const pane = one("#lines .line") ? "#lines" : "#rows";
  const rows = all(`${pane} :is(tr, .line)`).filter(row => one("a[data-keeps^=rows]", row));
  const next = rows[rows.findIndex(row => one("[aria-current]", row)) + by];
  if (!next) return turn(by);
  const link = one("a[data-keeps^=rows]", next);
  link.focus({preventScroll: true});
  next.scrollIntoView({block: "nearest"});
  choose(link, "replaceState");
}

function turn(by) {
  const link = all(`a[rel=${by > 0 ? "next" : "prev"}]`).pop();
  if (link) go(link.href, link.dataset.keeps);
}

// Codes are sent one at a time, and a line shows its code only once the server has it on disk.
function giveCode(code) {
  const line = one(".line:has([aria-current])"), address = one(".concordance")?.dataset.save;
  if (!line) return say("Choose a line first, with j or a click.");
  unsaved++;
  saving = saving.then(async () => {
    const was = JSON.parse(line.dataset.code), wanted = code === null && was === null ? "" : code;
    const body = JSON.stringify({number: +line.dataset.number, hit: line.dataset.hit, was, code: wanted});
    const answer = await fetch(address, {method: "POST", headers: {"Content-Type": "application/json"}, body})
      .then(response => response.json()).catch(() => ({error: GONE}));
    unsaved--;
    if ("code" in answer) {
      line.dataset.code = JSON.stringify(answer.code);
      one(".code bdi", line).textContent = answer.code;
    }
    if (answer.bar && line.isConnected) {
      const bar = document.createRange().createContextualFragment(answer.bar);
      one("form", bar).remove();
      all("#codes > :not(form)").forEach(each => each.remove());
      one("#codes").append(...one("#codes", bar).childNodes);
    }
    if (answer.error) one("#status").dataset.kept = "true";
    if (answer.error) say(`Line ${+line.dataset.number + 1} was not saved: ${answer.error}`);
  });
  if (line.nextElementSibling) step(1);
}

addEventListener("click", event => {
  const link = event.target.closest("a[href]:not([download])"), button = event.target.closest("button");
  if (button?.dataset.code) giveCode(JSON.parse(button.dataset.code));
  if (button?.matches("[data-copy]")) navigator.clipboard.writeText(one("code", button.closest("p")).textContent).then(() => button.textContent = "copied");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.keeps && link.parentNode.matches("td, .line")) choose(link);
  else go(link.href, link.dataset.keeps);
});

addEventListener("submit", event => {
  event.preventDefault();
  const form = event.target, filled = [...new FormData(form)].filter(([, value]) => value.trim());
  if (!form.closest("#codes")) return go(`${form.getAttribute("action")}?${new URLSearchParams(filled)}`, form.dataset.keeps);
  if (filled.length) giveCode(filled[0][1]);
  form.reset();
  document.activeElement.blur();
});

addEventListener("keydown", event => {
  if (event.key === "Escape") {
    delete one("#status").dataset.kept;
    if (event.target.matches("input")) event.target.blur();
    return asking ? stop() : say();
  }
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = {
    "/": () => one("input[name=q]")?.select(), c: () => one("#codes input")?.focus(),
    j: () => step(1), k: () => step(-1), n: () => turn(1), p: () => turn(-1),
  }[event.key] ?? (/^[\dx]$/.test(event.key) && one("#codes") && (() => {
    const button = one(`#codes [data-key="${event.key}"]`);
    giveCode(button ? JSON.parse(button.dataset.code) : event.key);
  }));
  if (action) { event.preventDefault(); action(); }
});

addEventListener("popstate", () => location.href !== shownAddress && go(location.href, "", null));
addEventListener("beforeunload", event => unsaved && event.preventDefault());
settle(PANES);
