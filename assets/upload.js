// The drop zone, which sends files to the server, and the list of those that it keeps.

/** @import { Message } from "./messages.js" */
/** @import { Store } from "./store.js" */
/** @typedef {{ key?: string, name?: string, error?: string }} Answer */

import { button, fill, h } from "./dom.js";

const INVITATION = "Drop files here, or browse";

/**
 * @param {File} file
 * @param {string} address
 * @param {(share: number) => void} progressed
 * @returns {Promise<Answer | null>}
 */
function put(file, address, progressed) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `${address}&name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => progressed(event.loaded / event.total);
    request.onloadend = () => resolve(request.response);
    request.send(file);
  });
}

/**
 * @param {File} file
 * @param {string} address
 * @param {(share: number) => void} progressed
 * @returns {Promise<Answer>}
 */
async function upload(file, address, progressed) {
  /** @type {Answer | null} */
  const refusal = await fetch(`${address}&size=${file.size}`)
    .then((answer) => answer.json())
    .catch(() => null);
  const answer = !refusal || refusal.error ? refusal : await put(file, address, progressed);
  return answer ?? { error: "The upload did not get through. Reload the page, and try again." };
}

/** @param {number} seconds Since 1970. */
function expiry(seconds) {
  const when = new Date(1000 * seconds);
  return `kept until ${when.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}`;
}

/**
 * @param {Store} store The one that is told of the uploads.
 * @param {(message: Message) => void} send To the view that the zone is in.
 */
export function uploadView(store, send) {
  const { help, visit } = store.state;
  const input = h("input", { type: "file", multiple: true, onchange: () => take([...(input.files ?? [])]) });
  const [words, bar] = [h("span", {}, INVITATION), h("progress", { max: 1, hidden: true })];
  const complaint = h("p.error", { role: "alert", hidden: true });
  const remark = h("p.hint", { role: "status", hidden: true });
  const [summary, list] = [h("summary", { title: help.uploads }), h("ul")];
  const all = button("Remove my uploads", help.remove, () => send({ action: "remove_uploads" }));
  const kept = h(".uploads", { hidden: true }, h("details", {}, summary, list), all);
  const zone = h("label.drop", { title: help.drop }, input, words, bar);

  /** @param {File[]} files */
  async function take(files) {
    const [keys, errors, renamed] = /** @type {string[][]} */ ([[], [], []]);
    for (const [i, file] of files.entries()) {
      const { key, name, error } = await upload(file, `upload?visit=${visit}`, (share) => {
        Object.assign(bar, { hidden: false, value: (i + share) / files.length });
        words.textContent = `Uploading, ${Math.floor(100 * bar.value)}%`;
      });
      if (key) keys.push(key);
      else errors.push(files.length > 1 ? `${file.name}: ${error}` : `${error}`);
      if (key && name !== file.name) renamed.push(`This ${file.name} is kept as ${name}.`);
    }
    if (keys.length) send({ action: "uploaded", keys });
    Object.assign(complaint, { hidden: !errors.length, textContent: errors.join(" ") });
    Object.assign(remark, { hidden: !renamed.length, textContent: renamed.join(" ") });
    bar.hidden = true;
    words.textContent = INVITATION;
    input.value = "";
  }

  addEventListener("click", () => {
    remark.hidden = true;
  });
  store.watch(["uploads"], ({ uploads }) => {
    kept.hidden = !uploads.length;
    summary.textContent = `${uploads.length} ${uploads.length === 1 ? "upload" : "uploads"}`;
    const rows = uploads.map(({ key, name, expires }) => {
      const remove = button("×", help.remove_one, () => send({ action: "remove_uploads", key }));
      remove.ariaLabel = `Remove ${name}`;
      return h("li", {}, h("span", {}, name, h("small", {}, expiry(expires))), remove);
    });
    fill(list, rows);
  });
  return { element: h(".upload", {}, zone, complaint, remark, kept), take };
}

/**
 * Takes files that are dropped anywhere on the page.
 * @param {HTMLElement} page
 * @param {(files: File[]) => void} take
 */
export function takeDrops(page, take) {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    page.classList.add("dropping");
  });
  addEventListener("dragleave", () => page.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    page.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}
