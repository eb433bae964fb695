// Keeps a promotion's diff in step with its form.

const form = document.querySelector("#promotion");
let timer, latest;

async function showChange() {
  const query = new URLSearchParams(new FormData(form));
  const asked = (latest = fetch(`${location.pathname}?${query}`).then((answer) => answer.text()));
  const page = new DOMParser().parseFromString(await asked, "text/html");
  const change = page.querySelector("#change, [role=alert]");
  if (asked === latest && change) document.querySelector("#change").replaceChildren(...change.childNodes);
}

// Going back restores what was typed, but not the diff that went with it.
addEventListener("pageshow", () => {
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") setTimeout(showChange);
});

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(showChange, 200);
});
