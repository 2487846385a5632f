// All that we use of BokehJS beyond its models. tests/dashboard/test_layout.py fails if any of it moves.

// Each renderer keeps its glyph four more times, for selections and zooms that our plots never have.
const SPARE_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"];
const UPKEEP = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"];

const nothing = () => "";

/**
 * Takes from a plot the work that Bokeh does on each paint for features that we leave unused.
 * @param {any} plot Its view.
 * @param {Iterable<any>} views That one, and all inside it.
 */
export function lighten(plot, views) {
  // Bokeh looks in the CSS for each colour and font, a fifth of a frame. Ours are all set in the models.
  for (const view of views) for (const visual of view.visuals ?? []) visual._get_css_value = nothing;
  // Asking for the font size makes the browser lay out the page in the middle of a frame.
  Object.defineProperty(plot, "base_font_size", { value: plot.base_font_size });
  for (const renderer of plot.computed_renderer_views) {
    // So does moving the empty element that each renderer has.
    renderer.update_position = nothing;
    for (const name of SPARE_GLYPHS.filter((name) => renderer[name] && renderer[name] !== renderer.glyph)) {
      for (const method of UPKEEP) renderer[name][method] = nothing;
    }
  }
}
