// Keeps what a tab shows true to its inputs and to its session. See tab.py and summary.py.
// Streamlit drops a script in which a less-than sign touches a letter.
(() => {
  const root = document.documentElement;
  if (root.dataset.pgWatched) return;
  root.dataset.pgWatched = "true";

  const find = (selector) => document.querySelector(selector);
  const decode = (text) => JSON.parse(decodeURIComponent(text));
  const isConnected = () => find(".stApp").dataset.testConnectionState === "CONNECTED";
  const PRINT = ".st-key-pg-print button";
  const COPY = ".pg-headline button";
  const CLICK_PIXELS = 8;

  // The session.

  let session;
  let wasConnected = true;

  function followSession() {
    // An edit made as the connection failed never arrived, and the session may be gone.
    if (isConnected() && !wasConnected) find(".st-key-pg-redraw button")?.click();
    wasConnected = isConnected();
    const token = find(".pg-session")?.dataset.token;
    session ??= token;
    if (token && token !== session && !root.dataset.pgEnded) {
      root.dataset.pgEnded = "true";
      try {
        sessionStorage.pgEnded = "true";
      } finally {
        location.reload();
      }
    }
  }

  function announceFreshStart() {
    if (!sessionStorage.pgEnded) return;
    sessionStorage.removeItem("pgEnded");
    const notice = Object.assign(document.createElement("div"), { className: "pg-ended" });
    notice.setAttribute("role", "alert");
    notice.textContent =
      "This page has started afresh, because its connection was lost or the server restarted. " +
      "All answers and tables were cleared, and the built-in models are in use.";
    const close = Object.assign(document.createElement("button"), { textContent: "OK" });
    close.onclick = () => notice.remove();
    notice.append(close);
    document.body.append(notice);
  }

  // The result.

  function isOnScreen(typed) {
    return Object.entries(typed).every(([key, text]) => {
      const box = find(`.st-key-${key} input[type="text"]`);
      return !box || box.value === text;
    });
  }

  function markOutdated() {
    const note = find(".pg-note");
    const outdated = !!note && !(isConnected() && isOnScreen(decode(note.dataset.typed)));
    root.toggleAttribute("data-pg-outdated", outdated);
  }

  // Streamlit has no way to mark a control whose answer the server found wrong.
  function markFaults() {
    const headline = find(".pg-headline");
    headline?.parentElement.setAttribute("aria-live", "polite");
    const faulty = decode(headline?.dataset.atFault ?? "[]").map((key) => find(`.st-key-${key}`));
    for (const holder of new Set([...faulty, ...document.querySelectorAll("[data-pg-at-fault]")])) {
      const control = holder?.querySelector('[role="radiogroup"]') ?? holder?.querySelector("input");
      if (!control) continue;
      const isWrong = holder.toggleAttribute("data-pg-at-fault", faulty.includes(holder));
      for (const [name, value] of [["aria-invalid", "true"], ["aria-describedby", "pg-fault"]])
        if (isWrong) control.setAttribute(name, value);
        else control.removeAttribute(name);
    }
  }

  // Copy and Printable summary. Each asks the server, which answers for the inputs at the click.

  const waiting = [];
  let lastAnswer;
  let copied;
  let asking = false;
  let pressed;
  let released = false;

  function sendQuestion() {
    setTimeout(() => {
      asking = true;
      find(PRINT)?.click();
      asking = false;
    });
  }

  function ask() {
    // A box sends its text when it loses the focus.
    if (document.activeElement.matches("input")) document.activeElement.blur();
    sendQuestion();
    return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  }

  function giveUp() {
    for (const { reject } of waiting.splice(0)) reject(new Error("The inputs have changed."));
  }

  function deliver() {
    if (!find(PRINT) || !isConnected()) return giveUp();
    const sent = find(".pg-answer")?.dataset;
    if (!sent || sent.token === lastAnswer) return;
    lastAnswer = sent.token;
    const answer = decode(sent.answer);
    if (!isOnScreen(answer.typed)) return;
    waiting.shift()?.resolve(answer);
    // A choice may have changed between two clicks, so the later one needs its own answer.
    if (waiting.length) sendQuestion();
  }

  async function copy() {
    const answer = ask();
    let isCopied = true;
    try {
      // Safari allows the clipboard during the click alone, so the text is promised.
      const text = answer.then(({ note }) => new Blob([note], { type: "text/plain" }));
      text.catch(() => {});
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    } catch {
      isCopied = false;
    }
    if (!(await answer.catch(() => null))) return;
    await new Promise(requestAnimationFrame);
    const line = find(".pg-note p");
    copied = line.textContent;
    find(COPY).textContent = isCopied ? "Copied" : "Selected: now copy it";
    if (isCopied) return;
    getSelection().selectAllChildren(line);
    line.scrollIntoView({ block: "nearest" });
  }

  // An answer can change the note and leave the headline, with its button, as it was.
  function forgetCopy() {
    if (!copied || copied === find(".pg-note p")?.textContent) return;
    copied = undefined;
    if (find(COPY)) find(COPY).textContent = "Copy";
  }

  async function save() {
    const answer = await ask().catch(() => null);
    if (!answer) return;
    const href = URL.createObjectURL(new Blob([answer.summary], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: answer.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const actionOf = ({ target }) =>
    target.closest?.(COPY) ? copy : target.closest?.(PRINT) ? save : undefined;
  const listen = (type, listener) => document.addEventListener(type, listener, true);

  listen("click", (event) => {
    const action = actionOf(event);
    if (asking || !action) return;
    event.stopPropagation();
    // A pointer's click was acted on at its release.
    if (!released) action();
    released = false;
  });
  // Pressing sends the typed text, and the new result can move the button before its release.
  listen("pointerdown", (event) => {
    pressed = { action: event.button ? undefined : actionOf(event), x: event.x, y: event.y };
  });
  listen("pointerup", ({ x, y }) => {
    released = !!pressed?.action && CLICK_PIXELS > Math.hypot(x - pressed.x, y - pressed.y);
    if (released) pressed.action();
    pressed = undefined;
  });
  listen("keydown", () => (released = false));
  listen("input", () => {
    giveUp();
    markOutdated();
  });

  function check() {
    followSession();
    markOutdated();
    markFaults();
    forgetCopy();
    deliver();
  }

  new MutationObserver(check).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-test-connection-state", "value"],
  });
  check();
  announceFreshStart();
})();
