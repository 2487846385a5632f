// The settings. explorer/dashboard/form.py says which fields there are; each sends its text back.

import { button, fill, h, select, textInput } from "../dom.js";

const quoted = (name) => (/[",]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);

// Several choices at once, applied together since each step on the way could be long work.
function checklist({ name, help, options, chosen, value }, change) {
  const order = [...chosen];
  const toggle = (key) => (event) => (event.target.checked ? order.push(key) : order.splice(order.indexOf(key), 1));
  const boxes = options.map(([key, label]) => h("label.check", {}, h("input", { type: "checkbox", checked: chosen.includes(key), onchange: toggle(key) }), label));
  const apply = () => {
    element.open = false;
    change(order.map(quoted).join(","));
  };
  const element = h("details.checklist", {}, h("summary.input", { name, title: help }, value), h(".choices", {}, boxes), button("Apply", help, apply));
  return element;
}

function control(store, spec) {
  const change = (value) => store.ask({ ...spec.also, [spec.name]: value });
  const { kind, help, options, value, placeholder } = spec;
  const name = spec.id ?? spec.name;
  if (kind === "select") return select(name, help, options, value, change);
  if (kind === "checklist") return checklist(spec, change);
  if (kind === "segments") return h(".segments", {}, options.map(([key, label]) => button(label, help, () => change(key), key === value)));
  return textInput(name, help, value, placeholder, change);
}

function fieldOf(store, spec) {
  if (spec.kind === "check") {
    const onchange = (event) => store.ask({ [spec.name]: String(event.target.checked) });
    return h("label.check.wide", { title: spec.help }, h("input", { type: "checkbox", name: spec.name, checked: spec.value === "true", onchange }), spec.label);
  }
  const input = control(store, spec);
  input.ariaLabel = spec.label || spec.help;
  return h(`.field${spec.wide ? ".wide" : ""}${spec.wanted ? ".wanted" : ""}`, { title: spec.help }, spec.label && h("span", {}, spec.label), input);
}

// `uploader` is Panel's, so it stays where it is while the fields about it are replaced.
export function formView(store, uploader) {
  const [top, rest] = [h(".fields"), h(".sections")];
  const element = h("aside.side", {}, top, h(".upload", {}, uploader), rest);
  store.watch(["form"], ({ form: [source, ...sections], help, uploads }) => {
    const remove = uploads && button("Remove my uploads", help.remove, () => store.send({ action: "remove_uploads" }));
    fill(top, source.fields.map((spec) => fieldOf(store, spec)), remove && h(".wide", {}, remove));
    const section = ({ title, fields }) => h(".fields", {}, title && h("h3.wide", {}, title), fields.map((spec) => fieldOf(store, spec)));
    fill(rest, sections.map(section));
  });
  return { element };
}
