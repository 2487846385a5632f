// The dashboard as a Panel component: its engine is explorer/dashboard/session.py.

import { button, fill, h, save } from "./dom.js";
import { page } from "./page.js";
import { Store } from "./store.js";
import { formView } from "./views/form.js";

function codeDialog(store) {
  const [code, said] = [h("pre"), h("span.hint")];
  const copy = () =>
    Promise.resolve().then(() => navigator.clipboard.writeText(code.textContent)).then(
      () => (said.textContent = "Copied to the clipboard."),
      () => (said.textContent = "Select the code and copy it: this browser keeps its clipboard closed."),
    );
  const close = button("Close", "Return to the dashboard.", () => dialog.close());
  const dialog = h("dialog.card", {}, h("h2", {}, "The same arrays in Python"), code, h(".actions", {}, said, h("span.push"), close));
  store.watch(["code"], (state) => {
    code.textContent = state.code;
    dialog.showModal();
    copy();
  });
  return dialog;
}

function downloadMenu(store) {
  const item = ([what, label, help]) => button(label, help, () => {
    menu.open = false;
    store.send({ action: "download", what });
  });
  const summary = h("summary.button", { title: store.state.help.download }, "Download");
  const menu = h("details.menu", {}, summary, h(".card", {}, store.state.downloads.map(item)));
  addEventListener("pointerdown", (event) => event.composedPath().includes(menu) || (menu.open = false));
  return menu;
}

export function render({ model }) {
  const store = new Store((message) => model.send_msg(message));
  Object.assign(store.state, model.config, { live: true });
  const { help, served, user, visit } = store.state;
  const download = (what) => () => store.send({ action: "download", what });
  const report = button("Save report", help.report, download("report"));
  report.classList.add("primary");
  const actions = [button("Copy as Python", help.python, download("python")), downloadMenu(store), report];
  const account = user && h("span.account", {}, `${user} · `, h("a", { href: "logout" }, "Sign out"));
  const tabs = h("nav.tabs");
  const { element, explore } = page(store, { side: formView(store, model.get_child("uploader")).element, tabs, actions: [account, ...actions] });
  const cohort = h(".cohort", { hidden: true }, model.get_child("cohort"));
  element.append(cohort, codeDialog(store));

  store.watch(["tab"], ({ tab }) => {
    [explore.hidden, cohort.hidden] = [tab !== "explore", tab === "explore"];
    for (const action of actions) action.hidden = explore.hidden;
    const choose = (key) => () => {
      store.update({ tab: key });
      if (key === "groups") store.send({ action: "groups" });
    };
    const entry = (key, label) => button(label, help[key], choose(key), tab === key);
    fill(tabs, entry("explore", "Explore"), entry("groups", "Compare groups"));
  });
  store.watch(["file"], ({ file }) => save(file.name, file.content));
  if (served) {
    // The token has become a cookie, and must not travel in a link.
    const address = new URL(location.href);
    if (address.searchParams.has("token")) {
      address.searchParams.delete("token");
      history.replaceState(null, "", address);
    }
    // Late, since browsers limit how often the address may change.
    let timer;
    store.watch(["query"], ({ query }) => {
      clearTimeout(timer);
      timer = setTimeout(() => history.replaceState(null, "", `?${query}`), 100);
    });
    const cancel = () => store.send({ action: "cancel" });
    addEventListener("pagehide", cancel);
    // A tab whose user has signed out must stop showing their data, even if it was cut off at the time.
    const leaveIfEnded = () =>
      fetch(`visit?visit=${visit}`).then((answer) => answer.json()).then(({ ended }) => ended && location.replace("signed-out"), () => {});
    model.document.on_event("connection_lost", () => {
      removeEventListener("pagehide", cancel);
      if (visit) {
        leaveIfEnded();
        document.addEventListener("visibilitychange", leaveIfEnded);
      }
      store.update({ status: null, error: { text: "The connection to the server was lost. Reload the page to go on from this view." } });
    });
  }

  model.on("msg:custom", (message) => store.receive(message));
  store.update({ tab: "explore", busy: true });
  store.send({ action: "hello" });
  return element;
}
