// What is under way, what went wrong, and what the user should know of the data.

import { button, fill, h } from "../dom.js";

const duration = (seconds) => (seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`);

export function statusView(store, counted = false) {
  const [stage, bar] = [h("span"), h("progress")];
  const cancel = store.state.live && button("Cancel", store.state.help.cancel, () => {
    store.update({ cancelled: true });
    store.send({ action: "cancel" });
  });
  const element = h(".status", { role: "status", hidden: true }, bar, stage, cancel);
  store.watch(["status"], ({ status }) => {
    element.hidden = !status;
    if (!status) return;
    const doing = counted && status.total ? `${status.stage}: ${status.done} of ${status.total}` : status.stage;
    stage.textContent = stage.title = status.left ? `${doing} · about ${duration(status.left)} left` : doing;
    if (status.total) Object.assign(bar, { max: status.total, value: status.done });
    else bar.removeAttribute("value");
  });
  return { element };
}

// The button that follows a Cancel.
export const againButton = (store, error) => error?.again && button("Start again", store.state.help.again, () => store.ask({}));

export function noticesView(store) {
  const [problem, notes] = [h(".error", { role: "alert", hidden: true }), h(".notes")];
  store.watch(["error"], ({ error, help, studies }) => {
    problem.hidden = !error;
    if (!error) return;
    const back = error.undo && button("Go back", help.undo, () => store.send({ action: "cancel" }));
    const cap = error.cap && button(error.cap.label, help.offer, () => store.ask({ [error.cap.name]: error.cap.value }));
    fill(problem, h("span", {}, error.text, error.undo && h("span.hint", {}, ` On screen is the last good view, of ${studies[0].name}.`)), h(".actions", {}, cap, againButton(store, error), back || button("Dismiss", help.dismiss, () => store.update({ error: null }))));
  });
  store.watch(["studies", "image", "chance"], ({ studies, precomputed, image, chance }) => {
    if (!studies) return;
    const own = studies.flatMap(({ notes }, i) => notes.map((note) => (studies.length > 1 ? `${"AB"[i]}: ${note}` : note)));
    const { guide, noData } = studies[0];
    const bare = !studies.some((study) => study.data) && noData;
    fill(notes, (guide || bare) && !chance && h("span.guide", {}, guide || bare), image?.frame && h("span.guide.frame", {}, image.frame), [precomputed, ...own, image?.note].map((note) => note && h("span.note", {}, note)));
  });
  return { element: h(".notices", {}, problem, notes) };
}
