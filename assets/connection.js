// What the page does when the server goes away: it says so, takes no input, and reloads once it is back.

/** @import { Model } from "./messages.js" */

import { h } from "./dom.js";

const RETRY_MS = 1500;
const NOTICE =
  "The connection to the server is lost. This page will return to this view when the server is back.";

/**
 * @param {string} address
 * @returns {Promise<{ ended?: boolean } | null>}
 */
const answerOf = (address) =>
  fetch(address, { cache: "no-store" })
    .then((answer) => (answer.ok ? answer.json() : null))
    .catch(() => null);

/**
 * @param {Model} model
 * @param {HTMLElement} page
 * @param {() => void} leaving Called if the user leaves while the connection holds.
 */
export function watchConnection(model, page, leaving) {
  const { visit } = model.config;
  let lost = false;
  /** @param {boolean} patient Not at once: a server that is stopping may still answer. */
  const retry = async (patient) => {
    const answer = await answerOf(visit ? `visit?visit=${visit}` : "health");
    // A tab whose user has signed out must stop showing their data.
    if (answer?.ended) location.replace("signed-out");
    else if (answer && !patient) location.reload();
    else setTimeout(retry, RETRY_MS, false);
  };
  addEventListener("pagehide", () => lost || leaving());
  model.document.on_event("connection_lost", () => {
    if (lost) return;
    lost = true;
    for (const part of page.children) part.toggleAttribute("inert", true);
    page.prepend(h("p.error.offline", { role: "alert" }, NOTICE));
    retry(true);
  });
}
