// The paired devices, and taking a pairing away.
import { send } from "../act.js";
import { get } from "../api.js";
import { ask } from "../dialog.js";
import { button, byId, fill, h, paint } from "../dom.js";
import { invitation, openOwnersInvitation } from "../invite.js";
import { shortName } from "../names.js";
import { dateOf, t } from "../texts.js";

const REFRESH_MS = 5000;

async function revoke(device, name) {
  const text = device.guest ? t("devices.revoke_guest") : t("devices.revoke_owner");
  if (!(await ask(t("devices.revoke_title", { name: shortName(name) }), text, t("devices.revoke")))) return;
  if (!(await send(`/api/devices/${device.id}/revoke`))) return;
  if (device.this) return location.reload();
  fill(byId("invitation"), invitation());
  list();
}

function row(device) {
  const name = [device.player, device.name].filter(Boolean).join(" · ") || t("devices.unnamed");
  const role = device.guest ? t("devices.guest") : t("devices.owner");
  const when = device.used
    ? t("devices.used", { date: dateOf(device.used) })
    : t("devices.paired", { date: dateOf(device.paired) });
  const about = `${role} · ${device.this ? t("devices.this_screen") : when}`;
  return h(
    "li",
    {},
    h("p", {}, h("b", {}, h("bdi", {}, name)), h("small", {}, about)),
    button("quiet", () => revoke(device, name), { "data-key": device.id }, t("devices.revoke")),
  );
}

// A failure needs no word of its own: the page already says when it is out of touch.
const list = () =>
  get("/api/devices").then(
    ({ devices }) => {
      // Not again for each second of use, which would take a button from under a finger.
      const shown = devices.map((device) => ({ ...device, used: dateOf(device.used) }));
      paint(byId("devices"), shown, () => (devices.length ? devices.map(row) : h("li", {}, t("devices.none"))));
    },
    () => {},
  );

fill(byId("invitation"), invitation());
byId("pair-owner").addEventListener("click", openOwnersInvitation);
setInterval(() => document.hidden || list(), REFRESH_MS);
list();
