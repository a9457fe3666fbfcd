// The paired devices, and taking a pairing away.
import { send } from "../act.js";
import { get } from "../api.js";
import { ask } from "../dialog.js";
import { button, byId, fill, h, paint } from "../dom.js";
import { invitation } from "../invite.js";
import { shortName } from "../names.js";
import { dateOf, t } from "../texts.js";

const REFRESH_MS = 5000;

async function revoke(device, name) {
  if (!(await ask(t("setup.revoke_title", { name: shortName(name) }), t("setup.revoke_text"), t("setup.revoke"))))
    return;
  if (!(await send(`/api/devices/${device.id}/revoke`))) return;
  if (device.this) return location.reload();
  fill(byId("invitation"), invitation());
  list();
}

function row(device) {
  const name = device.name || t("setup.unnamed");
  const about = [device.this && t("setup.this_screen"), dateOf(device.paired)].filter(Boolean).join(" · ");
  return h(
    "li",
    {},
    h("p", {}, h("b", {}, h("bdi", {}, name)), h("small", {}, about)),
    button("quiet", () => revoke(device, name), { "data-key": device.id }, t("setup.revoke")),
  );
}

// A failure needs no word of its own: the page already says when it is out of touch.
const list = () =>
  get("/api/devices").then(
    ({ devices }) =>
      paint(byId("devices"), devices, () => (devices.length ? devices.map(row) : h("li", {}, t("setup.no_devices")))),
    () => {},
  );

fill(byId("invitation"), invitation());
setInterval(() => document.hidden || list(), REFRESH_MS);
list();
