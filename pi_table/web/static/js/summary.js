// A past game at a glance, the way back into an unfinished one, and deleting one.
import { get, post } from "./api.js";
import { ask } from "./dialog.js";
import { button, fill, h, icon, owner } from "./dom.js";
import { seatTag } from "./names.js";
import { dateOf, number, t } from "./texts.js";
import { complain } from "./toast.js";

async function resume(game) {
  const { phase } = await get("/api/state");
  const unfinished = !["lobby", "over"].includes(phase);
  if (unfinished && !(await ask(t("history.resume_title"), t("history.resume_text"), t("history.resume")))) return;
  await post(`/api/games/${game.id}/resume`);
  location.assign("/");
}

function standing(game, seat) {
  const won = game.winners.includes(seat);
  return h(
    "li",
    { class: won ? "won" : "" },
    seatTag(game, seat),
    h("b", {}, number(game.scores[seat])),
    won && [icon("cup"), h("span", { class: "unseen" }, t("history.winner"))],
    game.away.includes(seat) && h("small", {}, t("history.left")),
  );
}

/** Fills `card`. `onChange` is called once the game has been deleted or brought back. */
export function summary(card, game, title, links, onChange = () => {}) {
  async function setDeleted(deleted) {
    await post(`/api/games/${game.id}/${deleted ? "delete" : "undelete"}`);
    summary(card, { ...game, deleted }, title, links, onChange);
    card.querySelector(".delete").focus();
    onChange();
  }

  const over = game.phase === "over";
  const status = over
    ? t("history.rounds", { n: game.round })
    : game.current
      ? t("history.on_table")
      : t("history.unfinished");
  const resumable = owner && !over && !game.current && !game.deleted;
  const toggle = () => setDeleted(!game.deleted).catch(complain);
  card.classList.toggle("deleted", game.deleted);
  fill(
    card,
    h(
      "header",
      {},
      h("h2", {}, title),
      h("p", { class: "muted" }, [dateOf(game.started), status].filter(Boolean).join(" · ")),
    ),
    h(
      "ul",
      { class: "standings" },
      game.players.map((_, seat) => standing(game, seat)),
    ),
    game.deleted && h("p", { class: "fault" }, t("history.deleted")),
    h(
      "div",
      { class: "row" },
      resumable && button("gold", () => resume(game).catch(complain), {}, t("history.resume")),
      over && h("a", { class: "button", href: `/review/${game.id}` }, t("common.review")),
      links,
      owner && button("quiet delete", toggle, {}, game.deleted ? t("history.undelete") : t("history.delete")),
    ),
  );
}
