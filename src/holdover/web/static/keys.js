// Shortcuts. Every page works without them.

function step(direction) {
  const rows = [...document.querySelectorAll(".row, [data-row]")];
  const next = rows.indexOf(document.activeElement) + direction;
  rows[Math.min(Math.max(next, 0), rows.length - 1)]?.focus();
}

function follow(key) {
  document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.click();
}

function search() {
  const box = document.querySelector("input[type=search]");
  if (!box) return follow("3");
  box.focus();
  box.select();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isChord = event.ctrlKey || event.metaKey;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && isChord) target.form.querySelector("button.primary").click();
    return;
  }
  if (isChord || event.altKey) return;
  if (key === "/") {
    event.preventDefault();
    search();
  } else if (key === "j" || key === "k") {
    step(key === "j" ? 1 : -1);
  } else {
    follow(key);
  }
});
