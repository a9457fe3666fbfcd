// The QR code and the number that pair another screen. Only a paired screen is ever given them.
import { get } from "./api.js";
import { openDialog } from "./dialog.js";
import { h, paint } from "./dom.js";
import { t } from "./texts.js";

// The code changes when a device is revoked, which may happen on another screen.
const REFRESH_MS = 5000;

const build = ({ code, address }) => [
  h("img", { src: `/api/pair/qr.svg?at=${Date.now()}`, alt: t("common.qr") }),
  h(
    "div",
    {},
    h("b", {}, t("common.scan")),
    h("p", { class: "muted" }, t("common.or_type", { address: `${new URL(address).host}/pair` })),
    h("p", { class: "code" }, code.replace(/(\d{4})(?=\d)/g, "$1\u00a0")),
  ),
];

export function invitation() {
  const card = h("div", { class: "invitation" });
  const refresh = () =>
    get("/api/pair/code").then(
      (offer) => paint(card, offer, () => build(offer)),
      (refusal) => refusal.code === "not_paired" && location.reload(),
    );
  const timer = setInterval(
    () => (card.isConnected ? card.offsetParent && refresh() : clearInterval(timer)),
    REFRESH_MS,
  );
  refresh();
  return card;
}

export const openInvitation = () => openDialog(t("common.invite"), invitation());
