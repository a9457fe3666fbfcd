// The QR code and the number that pair another device. Only an owner's screen is ever given them.
import { get } from "./api.js";
import { closeDialogs, openDialog } from "./dialog.js";
import { button, h, paint } from "./dom.js";
import { loadTexts, t } from "./texts.js";

// The codes change when a device is revoked, which may happen on another screen.
const REFRESH_MS = 5000;

const build = (guest, code, address) => [
  h("img", { src: `/api/pair/qr.svg?guest=${Number(guest)}&at=${Date.now()}`, alt: t("common.qr") }),
  h(
    "div",
    {},
    h("b", {}, guest ? t("common.scan") : t("devices.scan_owner")),
    h("p", { class: "muted" }, t("common.or_type", { address: `${new URL(address).host}/pair` })),
    h("p", { class: "code" }, code.replace(/(\d{4})(?=\d)/g, "$1\u00a0")),
  ),
];

export function invitation(guest = true) {
  const card = h("div", { class: "invitation" });
  const refresh = () =>
    get("/api/pair/code").then(
      ({ address, ...codes }) => {
        const code = guest ? codes.guest_code : codes.code;
        paint(card, [code, address], () => build(guest, code, address));
      },
      (refusal) => refusal.code === "not_paired" && location.reload(),
    );
  const timer = setInterval(
    () => (card.isConnected ? card.offsetParent && refresh() : clearInterval(timer)),
    REFRESH_MS,
  );
  refresh();
  return card;
}

export function openOwnersInvitation() {
  closeDialogs();
  openDialog(t("devices.pair_owner"), h("p", {}, t("devices.owners_may")), invitation(false));
}

export async function openInvitation() {
  await loadTexts("devices");
  openDialog(
    t("common.invite"),
    invitation(),
    h("p", { class: "muted" }, t("devices.guests_may")),
    h("div", { class: "row" }, button("quiet", openOwnersInvitation, {}, t("devices.pair_owner"))),
  );
}
