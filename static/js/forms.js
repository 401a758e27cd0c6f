/**
 * What every control gets by default. It is no module, so that it runs before any is shown.
 *
 * - Controls are disabled until the page's scripts have run.
 * - A second tap on the same spot is ignored, whatever has appeared there, on the next page too.
 * - A button with `data-confirm` shows that sentence and asks first.
 * - A form that is sent while offline waits, and goes when the connection is back.
 */
{
  const DOUBLE_TAP_MS = 500; // What Windows and macOS take for a double click.
  const controls = document.currentScript.parentElement;
  const dialog = document.getElementById("confirmation");
  const offline = document.getElementById("offline");
  let asking = null;
  let confirmed = null;

  const cover = ({ x, y, at }) => {
    const age = Date.now() - at;
    if (!(age >= 0 && age < DOUBLE_TAP_MS)) return;
    const shield = document.createElement("div");
    shield.className = "tap-shield";
    Object.assign(shield.style, { left: `${x}px`, top: `${y}px` });
    shield.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays.
    (dialog.open ? dialog : document.body).append(shield);
    setTimeout(() => shield.remove(), DOUBLE_TAP_MS - age);
  };

  const onClick = (event) => {
    const control = event.target.closest("a, button");
    if (!control) return;
    const needsAsking = control.dataset.confirm && control !== confirmed;
    if (needsAsking || "settling" in control.dataset) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (needsAsking) {
      asking = control;
      dialog.querySelector("p").textContent = control.dataset.confirm;
      dialog.querySelector(".danger").textContent = control.textContent;
      dialog.showModal();
    }
    if (control.matches("#confirmation button")) {
      dialog.close();
      confirmed = control.matches(".danger") ? asking : null;
      confirmed?.click();
      confirmed = null;
    }
    if (event.detail) {
      const tap = { x: event.clientX, y: event.clientY, at: Date.now() };
      cover(tap);
      sessionStorage.setItem("tap", JSON.stringify(tap));
    }
  };

  const onSubmit = (event) => {
    const { target: form, submitter } = event;
    // A server on this machine answers without a network.
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    if (navigator.onLine || isLocal || event.defaultPrevented || form.method !== "post") return;
    event.preventDefault();
    offline.hidden = false;
    window.ononline = () => {
      offline.hidden = true;
      window.ononline = null;
      form.requestSubmit(submitter);
    };
  };

  // Safari has it only from version 16.
  HTMLFormElement.prototype.requestSubmit ??= function (submitter) {
    const { name = "", value = "" } = submitter ?? {};
    const button = Object.assign(document.createElement("button"), { name, value, hidden: true });
    this.append(button);
    button.click();
    button.remove();
  };

  controls.disabled = true;
  document.addEventListener("DOMContentLoaded", () => {
    controls.disabled = false;
    controls.querySelector("[autofocus]")?.focus();
  });
  document.addEventListener("click", onClick, { capture: true });
  document.addEventListener("submit", onSubmit);
  cover(JSON.parse(sessionStorage.getItem("tap")) ?? {});
}
