// The drop zone. It sends each file to the server's upload address, and tells Python its key.

function send(file, address, progressed) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `${address}&name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => progressed(event.loaded / event.total);
    request.onloadend = () => resolve(request.response);
    request.send(file);
  });
}

async function upload(file, address, progressed) {
  const refusal = await fetch(`${address}&size=${file.size}`).then((answer) => answer.json(), () => null).catch(() => null);
  const answer = !refusal || refusal.error ? refusal : await send(file, address, progressed);
  return answer ?? { error: "The upload did not get through. Reload the page, and try again." };
}

export function render({ model }) {
  const root = document.createElement("div");
  root.innerHTML = `
    <label class="drop" title="Open a table, distance matrix, RIVET file or image from your computer.">
      <input type="file" multiple><span></span><progress max="1" hidden></progress>
    </label>
    <p class="error" role="alert" hidden></p>
    <p class="hint" role="status" hidden></p>`;
  const [zone, input, words, bar, complaint, remark] = ["label", "input", "span", "progress", ".error", ".hint"].map((tag) => root.querySelector(tag));
  const invitation = "Drop a file here, or browse";
  words.textContent = invitation;

  async function take(files) {
    complaint.hidden = remark.hidden = true;
    for (const file of files) {
      const { key, name, error } = await upload(file, `upload?visit=${model.visit}`, (share) => {
        bar.hidden = false;
        bar.value = share;
        words.textContent = `Uploading, ${Math.floor(100 * share)}%`;
      });
      if (key) model.send_msg({ key });
      else Object.assign(complaint, { hidden: false, textContent: error });
      if (key && name !== file.name) Object.assign(remark, { hidden: false, textContent: `This ${file.name} is kept as ${name}.` });
    }
    bar.hidden = true;
    words.textContent = invitation;
    input.value = "";
  }

  input.onchange = () => take([...input.files]);
  zone.ondragover = (event) => {
    event.preventDefault();
    zone.classList.add("over");
  };
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    take([...event.dataTransfer.files]);
  };
  addEventListener("click", () => (remark.hidden = true));
  // A file that misses the zone would otherwise replace the page.
  for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
  return root;
}
