/* The page of addresses to follow. Without `site.url`, only the browser knows them in full. */
"use strict";

for (const row of document.querySelectorAll(".address")) {
  const [link, button] = [row.querySelector("a"), row.querySelector("button")];
  link.textContent = link.href;
  // The clipboard is open only to pages served over HTTPS or from this computer.
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(link.href);
    button.textContent = "Copied";
  });
}
