// What every page has: the menu, the language switch, and a pairing that stays fresh.
import { get } from "./api.js";
import { closeDialogs } from "./dialog.js";
import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const YEAR_SECONDS = 365 * 24 * 3600;
const PAIRING_CHECK_MS = 10_000;

byId("open-menu").addEventListener("click", () => byId("menu").showModal());
byId("menu").addEventListener("click", ({ target }) => target.closest("a, button") && closeDialogs());

// A tap beside a dialog closes it, unless it is the second half of the double tap that opened it.
addEventListener("click", ({ target, detail, clientX: x, clientY: y }) => {
  if (!(target instanceof HTMLDialogElement) || detail !== 1) return;
  const { left, top, right, bottom } = target.getBoundingClientRect();
  if (x < left || x > right || y < top || y > bottom) target.close();
});

for (const choice of document.querySelectorAll("[data-language]")) {
  choice.addEventListener("click", () => {
    document.cookie = `language=${choice.dataset.language}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    location.reload();
  });
}

byId("fullscreen").hidden = !document.fullscreenEnabled;
byId("fullscreen").addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
);

/** Asking renews the pairing's cookie. If the table is away, the next check will ask again. */
function checkPairing() {
  if (!document.hidden)
    get("/api/pair").then(
      ({ paired }) => paired || location.reload(),
      () => {},
    );
}

const paired = document.body.dataset.paired === "yes";
// The page for pairing says this in its own words.
byId("unpaired").hidden = paired || !recall("paired") || location.pathname === "/pair";
remember("paired", paired);
if (paired) {
  checkPairing();
  setInterval(checkPairing, PAIRING_CHECK_MS);
}
