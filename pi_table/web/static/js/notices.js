// What is missing or wrong at the table.
import { h } from "./dom.js";
import { explain, t } from "./texts.js";

function item(notice) {
  const words = explain(notice);
  // The table's own message names the file, pin or cause, which the builder needs.
  const more =
    words !== notice.message &&
    h("details", {}, h("summary", {}, t("common.details")), h("p", { lang: "en" }, notice.message));
  return h("li", {}, h("p", {}, words), more);
}

export const noticeList = (notices) =>
  notices.length ? h("ul", { class: "notices" }, notices.map(item)) : h("p", {}, t("common.no_notices"));
